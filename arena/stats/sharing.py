"""Allow for matches on the same cards, whose rounds are not independent samples.

The errors here are cluster-robust: all the rounds that share a pack are one cluster.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from arena.stats.matches import Match
from arena.stats.sums import COLUMNS

if TYPE_CHECKING:
    from numpy.typing import NDArray

Weights: TypeAlias = Mapping[int, float]  # by column


def by_round(match: Match, weights: Weights) -> "tuple[NDArray[Any], NDArray[Any]]":
    """Return the numbers of a match's rounds, and this weighted sum of each one's columns."""
    import numpy as np  # here, because workers load this package and never use it

    rows = np.frombuffer(match.sums.rows or b"").reshape(-1, 1 + len(match.bots) * COLUMNS)
    return rows[:, 0].astype(np.int64), rows[:, [1 + c for c in weights]] @ [*weights.values()]


def shared_luck(
    terms: Iterable[tuple[Match, Weights]],
) -> "Iterator[tuple[list[int], NDArray[Any]]]":
    """For each set of cards, yield the indexes of its terms, and each one's deviations by round."""
    import numpy as np

    found = defaultdict(list)
    for place, (match, weights) in enumerate(terms):
        if match.tally.cards and weights:
            found[match.tally.cards].append((place, *by_round(match, weights)))
    for series in found.values():
        rounds = np.unique(np.concatenate([numbers for _, numbers, _ in series]))
        luck = np.zeros((len(series), len(rounds)))
        for row, (_, numbers, values) in zip(luck, series, strict=True):
            np.add.at(row, rounds.searchsorted(numbers), values - values.mean())
        yield [place for place, _, _ in series], luck


def shared_variance(terms: Iterable[tuple[Match, Weights]]) -> float:
    """Return what sharing adds to the variance of the terms' total.

    For a difference it is negative.
    """
    return sum(float((luck.sum(0) ** 2).sum() - (luck**2).sum()) for _, luck in shared_luck(terms))
