"""Fit what the search expects of the other seat: a log-linear model of champion.

A card's odds are a product of factors, one from each `by_` table. Those ending in `_held` give a
factor for each other card in the hand. A `stage` is the role, the number of cards held, and whether
the other seat is out of this count.
"""

import math
from itertools import accumulate

import numpy as np
from numpy.random import Generator

from bots.champion._training.lessons import has_choice, turns
from bots.champion._training.selfplay import deal, judge_without_search
from bots.champion.model import COUNT_POINTS, NONE, VALUES, Array, Model
from bots.champion.positions import Position
from bots.champion.search.hands import FIRST_OF_SIZE, HANDS, RANKS_OF, numbers_of, tops_of
from referee.fast import bits

_PRIOR = 2.0  # it makes the first steps of a rare factor small
_EPOCHS = 6


def _shapes(model: Model) -> dict[str, tuple[int, ...]]:
    return {
        "by_first": (14, len(HANDS), 4),  # [top, hand, slot], for a seat's first card
        "by_points": (12, 16),  # [stage, points]
        "by_count": (12, 32, 13),  # [stage, count, rank]
        "by_tail": (len(model.next_tail), 12, 13),
        "by_count_held": (12, 32, 13, 13),
        "by_top_held": (12, 14, 13, 13),
    }


def _factors(model: Model, rows: Array) -> tuple[Array, Array, Array]:
    """For each option of some choices, return its choice, its slot, and its factors' indexes.

    A choice's row has the hand, the tail, the count, the role, and whether the other seat is out.
    The indexes are into all the tables laid end to end. A factor that an option lacks is the one
    after the last.
    """
    shapes = _shapes(model)
    *starts, none = accumulate(map(math.prod, shapes.values()), initial=0)
    first = dict(zip(shapes, starts, strict=True))

    def at(name: str, *index: Array, unless: Array | bool = False) -> Array:
        return np.where(
            unless, none, first[name] + np.ravel_multi_index(index, shapes[name], "clip")
        )

    is_new = np.diff(rows[:, :4], prepend=-1) > 0
    owner, slot = np.nonzero(is_new & (COUNT_POINTS[rows[:, 5:6], rows[:, :4]] >= 0))
    hand = rows[owner, :4].astype(np.intp)
    tail, count, role, is_alone = rows[owner, 4:].T.astype(np.intp)
    rank = hand[np.arange(len(slot)), slot]
    size = (hand != NONE).sum(1)
    stage = 2 * (3 * role + size - 2) + is_alone
    top = tops_of(model.next_tail)[tail]
    points = model.tail_points[tail, rank] + COUNT_POINTS[count, rank]
    factors = [
        at("by_first", top, numbers_of(hand), slot, unless=size < 4),
        at("by_points", stage, points),
        at("by_count", stage, count, rank),
        at("by_tail", tail, stage, rank),
    ]
    for other in (hand[np.arange(len(slot)), (slot + step) % 4] for step in (1, 2, 3)):
        factors.append(at("by_count_held", stage, count, rank, other, unless=other == NONE))
        factors.append(at("by_top_held", stage, top, rank, other, unless=other == NONE))
    return owner, slot, np.array(factors, np.int32)


def _own_play(model: Model, rng: Generator, decks: int) -> tuple[Array, Array, Array]:
    """Return choices, the slot chosen in each, and how often each hand was kept."""
    deals = deal(model, rng, decks)
    hands = numbers_of(deals.kept // 4)
    kept = np.array([np.bincount(hands[:, role], minlength=len(HANDS)) for role in (0, 1)])
    judge = judge_without_search(model)
    at = Position(model)
    choices = []
    chosen = []
    for each in deals.at_the_lead():
        for view in turns(each):
            move = judge.best_move(view)
            if has_choice(view):
                at.read_play(view)
                choices.append([*at.hand, at.tail, at.count, at.role, at.is_out(1)])
                chosen.append(at.hand.index(bits.rank(bits.lowest(move))))
            each.move(move)
    return np.array(choices, np.int16), np.array(chosen), kept


def _keeping(kept: Array) -> Array:
    """Return how much likelier each hand is to be kept than to be dealt, indexed [role, hand]."""
    ways = np.array([math.prod(math.comb(4, hand.count(r)) for r in set(hand)) for hand in HANDS])
    by_chance = ways * kept.sum(1, keepdims=True) / math.comb(52, 4)
    odds: Array = (kept + 0.5) / (by_chance + 0.5) + 0.01
    return odds


def fit_habits(model: Model, rng: Generator, batches: int, decks: int = 1500) -> dict[str, Array]:
    """Fit the habits by maximum likelihood, with AdaGrad."""
    shapes = _shapes(model)
    ends = list(accumulate(map(math.prod, shapes.values())))
    weights = np.zeros(ends[-1] + 1)
    squares = np.full(ends[-1] + 1, _PRIOR)
    played = [_own_play(model, rng, decks) for _ in range(batches)]
    kept = np.sum([each[2] for each in played], 0)
    for _ in range(_EPOCHS):
        for views, chosen, _ in played:
            owner, slot, factors = _factors(model, views)
            odds = np.exp(weights[factors].sum(0))
            slope = (slot == chosen[owner]) - odds / np.bincount(owner, odds)[owner]
            gradient = np.bincount(factors.ravel(), np.tile(slope, len(factors)), len(weights))
            squares += gradient**2
            weights[:-1] += (0.5 * gradient / np.sqrt(squares))[:-1]
    return tables_of(model, np.exp(weights.clip(-8, 8))) | {
        "keeping": _keeping(kept).astype(np.float16)
    }


def tables_of(model: Model, odds: Array) -> dict[str, Array]:
    """Split the odds into tables.

    `by_first` is replaced by `first_card`, each first card's chance.
    """
    shapes = _shapes(model)
    fours = np.arange(FIRST_OF_SIZE[4], len(HANDS))
    top = np.repeat(np.arange(14), len(fours))
    hand = np.tile(fours, 14)
    role = top != NONE
    rows = np.column_stack(
        [RANKS_OF[hand], model.next_tail[0, top], VALUES[top] * role, role, np.zeros_like(top)]
    )
    owner, slot, factors = _factors(model, rows)
    first_card = np.zeros(shapes["by_first"])
    each = odds[factors].prod(0)
    first_card[top[owner], hand[owner], slot] = each / np.bincount(owner, each)[owner]
    parts = np.split(odds, list(accumulate(map(math.prod, shapes.values()))))
    tables = {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=False)}
    del tables["by_first"]
    return {name: t.astype(np.float16) for name, t in (tables | {"first_card": first_card}).items()}
