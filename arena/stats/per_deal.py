"""Work out points per deal, with 95% intervals."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct

from arena.stats.intervals import Interval, student
from arena.stats.matches import Match, total_of
from arena.stats.sharing import shared_variance
from arena.stats.sums import CRIB, DEALT, HAND, NOT_DEALT, OTHER_HAND, OTHER_PLAY, PLAY

_T = TypeVar("_T")
_Term: TypeAlias = tuple[float, str, int]  # a weight, a bot, and a column of points


class PerDeal(Struct, Generic[_T]):
    """A seat's mean points over the deals played to their end, or their intervals."""

    dealer_play: _T | None
    dealer_hand: _T | None
    dealer_crib: _T | None
    non_dealer_play: _T | None
    non_dealer_hand: _T | None


class Gains(Struct, Generic[_T]):
    """The new bot's points a deal over the old one's, dealing every other time."""

    play: _T
    hand: _T
    crib: _T


def _mean(matches: Sequence[Match], terms: Sequence[_Term]) -> tuple[float | None, Interval | None]:
    """Return a weighted sum of means, with its interval by the delta method."""
    mean = 0.0
    slopes: dict[tuple[str, int], float] = defaultdict(float)
    for weight, bot, column in terms:
        deals_column = DEALT if column < NOT_DEALT else NOT_DEALT
        if not (deals := total_of(matches, bot, deals_column)):
            return None, None
        ratio = total_of(matches, bot, column) / deals
        mean += weight * ratio
        slopes[bot, column] += weight / deals
        slopes[bot, deals_column] -= weight * ratio / deals
    rounds = sum(match.sums.results.total() for match in matches)
    if rounds < 2:
        return round(mean, 4), None
    weighed = [(m, {m.column(*key): slope for key, slope in slopes.items()}) for m in matches]
    squares = sum(m.sums.squares(weights) for m, weights in weighed) + shared_variance(weighed)
    half_width = student(rounds - 1) * sqrt(max(squares, 0) * rounds / (rounds - 1))
    return round(mean, 4), (round(mean - half_width, 4), round(mean + half_width, 4))


def per_deal(matches: Sequence[Match], bot: str) -> tuple[PerDeal[float], PerDeal[Interval]]:
    columns = PLAY, HAND, CRIB, OTHER_PLAY, OTHER_HAND
    means, intervals = zip(*(_mean(matches, [(1, bot, c)]) for c in columns), strict=True)
    return PerDeal(*means), PerDeal(*intervals)


def gains(
    matches: Sequence[Match], new: str, old: str
) -> tuple[Gains[float] | None, Gains[Interval] | None]:
    found = [
        _mean(matches, [(w, bot, c) for w, bot in ((0.5, new), (-0.5, old)) for c in columns])
        for columns in ((PLAY, OTHER_PLAY), (HAND, OTHER_HAND), (CRIB,))
    ]
    means, intervals = zip(*found, strict=True)
    found_means = None if None in means else Gains(*means)
    found_intervals = None if None in intervals else Gains(*intervals)
    return found_means, found_intervals
