"""What the search expects the other seat to play.

`_training/imitation.py` fits these tables, and says what they are.
"""

from collections.abc import Mapping

from bots.champion.model import Array, Model, floats, ints
from bots.champion.positions import Position
from bots.champion.search.hands import RANKS_OF, tops_of

_RARE = 0.12  # a reply that is less likely than this is not followed


class Habits:
    """Gives the chance of each choice that the other seat has, on one pile at a time."""

    def __init__(self, model: Model, tables: Mapping[str, Array], at: Position) -> None:
        self._at = at
        self._ranks = ints(RANKS_OF)
        self._tops = ints(tops_of(model.next_tail))
        self._first_card = floats(tables["first_card"])
        self._by_points = floats(tables["by_points"])
        self._by_count = floats(tables["by_count"])
        self._by_tail = floats(tables["by_tail"])
        self._by_count_held = floats(tables["by_count_held"].reshape(-1, 13 * 13))
        self._by_top_held = floats(tables["by_top_held"].reshape(-1, 13 * 13))
        self._alone = [0.0] * 13  # each rank's odds, apart from the other cards that are held
        self.shares = [0.0] * 3  # by slot of a hand

    def face(self, size: int, tail: int, count: int, is_alone: bool) -> None:
        """Take up a pile, for hands of some size. `is_alone` says that we are out of its count."""
        at = self._at
        self._size = size
        self._top = self._tops[tail]
        if size == 4:
            return
        stage = 2 * (3 * (1 - at.role) + size - 2) + is_alone
        self._count_row = 32 * stage + count
        self._top_row = 14 * stage + self._top
        for rank in range(13):
            points = at.tail_points[tail, rank] + at.count_points[count, rank]
            self._alone[rank] = 0.0
            if points >= 0:
                odds = self._by_count[stage, count, rank] * self._by_tail[tail, stage, rank]
                self._alone[rank] = odds * self._by_points[stage, points]

    def chance_of(self, hand: int, slot: int) -> float:
        """Return the chance that a hand plays the first card of some rank, which fits."""
        if self._size == 4:
            return self._first_card[self._top, hand, slot]
        total = self._find_odds(hand)
        return self.shares[slot] / total

    def find_likely_replies(self, hand: int) -> None:
        """Fill in `shares` for a hand of two or three, without the rare ones. A card must fit."""
        rare = _RARE * self._find_odds(hand)
        for slot in range(3):
            self.shares[slot] *= self.shares[slot] > rare
        scale = 1 / (self.shares[0] + self.shares[1] + self.shares[2])
        for slot in range(3):
            self.shares[slot] *= scale

    def _find_odds(self, hand: int) -> float:
        """Put the odds of each rank's first card in `shares`, and return their sum."""
        low = self._ranks[hand, 0]
        middle = self._ranks[hand, 1]
        first = self._alone[low] * self._beside(low, middle)
        second = self._alone[middle] * self._beside(middle, low) * (middle != low)
        third = 0.0
        if self._size == 3:
            high = self._ranks[hand, 2]
            first *= self._beside(low, high)
            second *= self._beside(middle, high)
            third = self._alone[high] * self._beside(high, low) * self._beside(high, middle)
            third *= high != middle
        self.shares[0] = first
        self.shares[1] = second
        self.shares[2] = third
        return first + second + third

    def _beside(self, rank: int, other: int) -> float:
        """Return the factor that holding another rank brings to the odds of playing one."""
        pair = 13 * rank + other
        by_count = self._by_count_held[self._count_row, pair]
        return by_count * self._by_top_held[self._top_row, pair]
