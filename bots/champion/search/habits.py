"""This module says what the search expects the other seat to keep and to play.

`_training/imitation.py` fits these tables, and says what they are.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from bots.champion.model import COUNT_POINTS, VALUES, Model, trained
from bots.champion.net import Array
from bots.champion.search.hands import NUMBERS, Ranks, tops_of, without
from referee.cribbage import KEPT, MAX_COUNT

HABITS = Path(__file__).with_name("habits.npz")
RARE = 0.12  # a reply that is less likely than this is not followed


class Habits:
    """This gives the chance of each choice by a seat whose role is given."""

    def __init__(self, model: Model, tables: Mapping[str, Array]) -> None:
        self.model = model
        self.tables = {name: table.astype(np.float32) for name, table in tables.items()}
        self.tops = tops_of(model.next_tail)
        self.choices = lru_cache(maxsize=1 << 14)(self._choices)
        self.likely_replies = lru_cache(maxsize=1 << 16)(self._likely_replies)

    def keeping(self, role: int, hand: Ranks) -> float:
        """Return how much likelier the seat is to keep these four ranks than to be dealt them."""
        return float(self.tables["keeping"][role, NUMBERS[hand]])

    def _choices(
        self, role: int, hand: Ranks, tail: int, count: int, alone: bool
    ) -> dict[int, float]:
        """Return the chance of each rank that fits.

        A seat is `alone` if its rival is out of the count.
        """
        ranks = [rank for rank in dict.fromkeys(hand) if count + VALUES.item(rank) <= MAX_COUNT]
        if len(hand) == KEPT:
            by_slot = self.tables["first_card"][self.tops[tail], NUMBERS[hand]].tolist()
            return {rank: by_slot[hand.index(rank)] for rank in ranks}
        if len(ranks) == 1:
            return {ranks[0]: 1.0}
        stage = 2 * (3 * role + len(hand) - 2) + alone
        odds = {rank: self._odds(stage, rank, without(hand, rank), tail, count) for rank in ranks}
        total = sum(odds.values())
        return {rank: each / total for rank, each in odds.items()}

    def _likely_replies(
        self, role: int, hand: Ranks, tail: int, count: int, alone: bool
    ) -> list[tuple[int, Ranks, float]]:
        """Return the likely choices: each rank, the hand that it leaves, and its chance."""
        choices = self._choices(role, hand, tail, count, alone)
        likely = {rank: chance for rank, chance in choices.items() if chance > RARE}
        total = sum(likely.values())
        return [(rank, without(hand, rank), chance / total) for rank, chance in likely.items()]

    def _odds(self, stage: int, rank: int, rest: Ranks, tail: int, count: int) -> float:
        tables = self.tables
        points = self.model.tail_points.item(tail, rank) + COUNT_POINTS.item(count, rank)
        odds: float = tables["by_count"].item(stage, count, rank)
        odds *= tables["by_tail"].item(tail, stage, rank)
        odds *= tables["by_points"].item(stage, points)
        for other in rest:
            odds *= tables["by_count_held"].item(stage, count, rank, other)
            odds *= tables["by_top_held"].item(stage, self.tops[tail], rank, other)
        return odds


@cache
def trained_habits() -> Habits:
    with np.load(HABITS, allow_pickle=False) as tables:
        return Habits(trained(), tables)
