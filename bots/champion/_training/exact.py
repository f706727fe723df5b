"""The referee's scoring, laid out as arrays of ranks."""

from itertools import combinations_with_replacement, permutations

import numpy as np

from bots.champion.model import VALUES, Array
from referee.cribbage.cards import RANKS
from referee.cribbage.scoring import pair_in_play, points_of, rank_points, run_in_play

_RUNS = [
    frozenset(range(low, high))
    for low in range(13)
    for high in range(low + 3, 14)
    if VALUES[low:high].sum() <= 31
]


def _cards(ranks: tuple[int, ...]) -> list[str]:
    return [RANKS[rank] + "C" for rank in ranks]


def _tail(pile: tuple[int, ...]) -> tuple[int, ...]:
    """Return the end of a pile that a later card could still make into a pair or a run."""
    for start in range(len(pile)):
        tail = pile[start:]
        ranks = set(tail)
        if len(ranks) == 1 and len(tail) < 4:
            return tail
        if len(ranks) == len(tail) and any(ranks < run for run in _RUNS):
            return tail
    return ()


def _pairs_and_runs(pile: tuple[str, ...]) -> int:
    return points_of(pair_in_play(pile) + run_in_play(pile))


def exact_tables() -> dict[str, Array]:
    show = np.zeros((13,) * 5, np.int8)
    for hand in combinations_with_replacement(range(13), 4):
        row = [rank_points(_cards((*hand, s))) * (hand != (s,) * 4) for s in range(13)]
        for order in set(permutations(hand)):
            show[order] = row

    tails: list[tuple[int, ...]] = [()]
    numbers = {tails[0]: 0}
    next_tail = []
    tail_points = []
    for tail in tails:  # the list grows as new tails are met
        following = [_tail((*tail, rank)) for rank in range(13)]
        for found in following:
            if found not in numbers:
                numbers[found] = len(tails)
                tails.append(found)
        next_tail.append([numbers[found] for found in following] + [0])
        made = (_cards((*tail, rank)) for rank in range(13))
        tail_points.append([_pairs_and_runs(tuple(pile)) for pile in made] + [0])
    return {
        "show": show,
        "next_tail": np.array(next_tail, np.int16),
        "tail_points": np.array(tail_points, np.int8),
    }
