"""Win rates and Elo with 95% intervals. The sample is the round, not the game."""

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
    """Rounds, wins and games."""
    rows = [(times, wins * times, games * times) for (wins, games), times in rounds]
    count, wins, games = map(sum, zip(*rows, strict=True))
    return count, wins, games


def imagined_rounds(matches: Iterable[Mapping[Any, int]]) -> float:
    """Few rounds, or nearly all alike, understate the spread. So, after Agresti and Coull, up to
    Z**2 imagined rounds are added, half won and half lost; they fade out as real variety comes."""
    variety = sum(sum(match.values()) - max(match.values()) for match in matches)
    return Z**2 * max(0, 1 - (variety / _AMPLE) ** 2)


def estimate(matches: Sequence[Rounds], shared: float = 0) -> Estimate:
    """A win rate over some matches. `shared` is what their sharing of cards adds to the variance
    of the wins."""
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
    """Elo over the opponent, with its interval. An end that the games leave open is +-3600."""
    found = estimate([match])
    low, high = found.interval()
    return elo(found.centre), elo(low), elo(high)
