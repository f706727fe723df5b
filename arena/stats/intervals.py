"""This module gives win rates and Elo their 95% intervals.

The sample is the round, not the game.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import log10, sqrt
from typing import Any, NamedTuple, TypeAlias

Z = 1.959964
Rounds: TypeAlias = Mapping[tuple[int, int], int]  # how many had each (wins, games)
# On shared cards, two bots may differ in so few games that their gap has no spread to go by. It
# takes more than this many games, all one way, to be past what chance does one time in twenty.
FEW_GAMES = 5
LONG_MATCH = 20  # rounds, from which a match's own mean is trusted
_AMPLE = 30  # rounds unlike the commonest kind, from which the plain normal interval is right


class Estimate(NamedTuple):
    centre: float
    variance: float  # of the centre
    rate: float  # as played, without the imagined rounds

    def interval(self) -> tuple[float, float]:
        half_width = Z * sqrt(self.variance)
        low, high = max(self.centre - half_width, 0), min(self.centre + half_width, 1)
        return min(low, self.rate), max(high, self.rate)


def totals(rounds: Iterable[tuple[tuple[int, int], int]]) -> tuple[int, int, int]:
    """Return the totals of rounds, wins and games."""
    rows = [(times, wins * times, games * times) for (wins, games), times in rounds]
    count, wins, games = map(sum, zip(*rows, strict=True))
    return count, wins, games


def imagined_rounds(matches: Iterable[Mapping[Any, int]]) -> float:
    """Return how many pseudo-rounds to add to a sample, half of them won and half lost.

    A few rounds, or rounds that are nearly all alike, understate the spread. So up to Z**2 are
    added, as in the Agresti-Coull interval, and fewer as the results vary more.
    """
    variety = sum(sum(match.values()) - max(match.values()) for match in matches)
    return Z**2 * max(0, 1 - (variety / _AMPLE) ** 2)


def estimate(matches: Sequence[Rounds], shared: float = 0) -> Estimate:
    """Estimate a win rate over some matches. `shared` is the variance that shared cards add."""
    count, wins, games = totals(item for match in matches for item in match.items())
    imagined = imagined_rounds(matches)
    size = games / count
    centre = (wins + imagined * size / 2) / (games + imagined * size)
    squares = imagined * size**2 * (centre**2 + (1 - centre) ** 2) / 2
    for match in matches:
        # Who the opponent is is no matter of chance, so a long match has its own mean.
        length, won, played = totals(match.items())
        mean = won / played if len(matches) > 1 and length >= LONG_MATCH else centre
        squares += sum(times * (w - mean * g) ** 2 for (w, g), times in match.items())
    return Estimate(centre, max(squares + shared, 0) / (games + imagined * size) ** 2, wins / games)


def elo(rate: float) -> float:
    rate = min(max(rate, 1e-9), 1 - 1e-9)
    return 400 * log10(rate / (1 - rate))


def elo_difference(match: Rounds) -> tuple[float, float, float]:
    """Return the Elo over the opponent, with its interval. An end that is left open is +-3600."""
    found = estimate([match])
    low, high = found.interval()
    return elo(found.centre), elo(low), elo(high)
