"""Work out 95% intervals, in which the sample is the round and not the game."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import hypot, log10, sqrt
from typing import Any, NamedTuple, TypeAlias

Z = 1.959964
Interval: TypeAlias = tuple[float, float]
Rounds: TypeAlias = Mapping[tuple[int, int], int]  # how many had each (wins, games)
# On shared cards, two bots may differ in so few games that their gap has no spread to go by. It
# takes more than this many games, all one way, to be past what chance does one time in twenty.
FEW_GAMES = 5
LONG_MATCH = 20  # rounds, from which a match's own mean is trusted
_AMPLE = 30  # rounds unlike the commonest kind, from which the plain normal interval is right
_MOST_SKEW = 1.0  # of a mean; its estimate is wild in a few rounds


class Estimate(NamedTuple):
    centre: float
    variance: float  # of the centre
    rate: float  # as played, without the imagined rounds

    def interval(self) -> tuple[float, float]:
        half_width = Z * sqrt(self.variance)
        low = max(self.centre - half_width, 0)
        high = min(self.centre + half_width, 1)
        return min(low, self.rate), max(high, self.rate)


def totals(rounds: Iterable[tuple[tuple[int, int], int]]) -> tuple[int, int, int]:
    """Return the totals of rounds, wins and games."""
    rows = [(times, wins * times, games * times) for (wins, games), times in rounds]
    count, wins, games = map(sum, zip(*rows, strict=True))
    return count, wins, games


def pseudo_rounds(matches: Iterable[Mapping[Any, int]]) -> float:
    """Return how many pseudo-rounds to add to a sample, half of them won and half lost.

    A few rounds, or rounds that are nearly all alike, understate the spread. So up to Z**2 are
    added, as in the Agresti-Coull interval, and fewer as the results vary more.
    """
    variety = sum(sum(match.values()) - max(match.values()) for match in matches)
    return Z**2 * max(0, 1 - (variety / _AMPLE) ** 2)


def estimate(matches: Sequence[Rounds], shared: float = 0) -> Estimate:
    """Estimate a win rate over some matches. `shared` is the variance that shared cards add."""
    count, wins, games = totals(item for match in matches for item in match.items())
    pseudo = pseudo_rounds(matches)
    size = games / count
    centre = (wins + pseudo * size / 2) / (games + pseudo * size)
    squares = pseudo * size**2 * (centre**2 + (1 - centre) ** 2) / 2
    for match in matches:
        # Who the opponent is is no matter of chance, so a long match has its own mean.
        length, won, played = totals(match.items())
        mean = won / played if len(matches) > 1 and length >= LONG_MATCH else centre
        squares += sum(times * (w - mean * g) ** 2 for (w, g), times in match.items())
    return Estimate(centre, max(squares + shared, 0) / (games + pseudo * size) ** 2, wins / games)


def elo(rate: float) -> float:
    rate = min(max(rate, 1e-9), 1 - 1e-9)
    return 400 * log10(rate / (1 - rate))


def elo_difference(match: Rounds) -> tuple[float, float, float]:
    """Return the Elo over the opponent, with its interval. An end that is left open is +-3600."""
    found = estimate([match])
    low, high = found.interval()
    return elo(found.centre), elo(low), elo(high)


def student(degrees: int) -> float:
    """Return the 97.5th percentile of Student's t, by the Cornish-Fisher expansion."""
    if degrees <= 2:
        return (12.706, 4.303)[degrees - 1]
    return Z + 2.3723 / degrees + 2.8225 / degrees**2 + 2.5558 / degrees**3


def standard_error(residuals: Collection[float]) -> float:
    rounds = len(residuals)
    return sqrt(sum(each**2 for each in residuals) * rounds / max(rounds - 1, 1))


def skewed_interval(mean: float, residuals: Collection[float], unseen: float) -> Interval:
    """Return the interval from two or more rounds' residuals.

    It leans towards the long tail, by the Cornish-Fisher term for a studentised mean. Its upper end
    also allows for one more cost, which would add `unseen` to the mean, and has not yet come up.
    """
    error = standard_error(residuals)
    skew = sum(each**3 for each in residuals) / error**3 if error else 0.0
    lean = max(min(skew, _MOST_SKEW), -_MOST_SKEW) * (2 * Z**2 + 1) / 6
    t = student(len(residuals) - 1)
    low = mean - (t - min(lean, 0) - max(lean, 0) / 2) * error
    high = mean + unseen + (t + max(lean, 0)) * hypot(error, unseen)
    return low, high
