"""Fit every bot's Elo over all matches at once, by the Bradley-Terry model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from math import log, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.stats.intervals import FEW_GAMES, Rounds, Z, estimate

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ELO = 400 / log(10)
_VARIED = 60  # of a bot's rounds that are unlike the commonest kind in their matches


class Meeting(NamedTuple):
    first: int
    second: int
    rounds: Rounds  # the first bot's


@dataclass(frozen=True)
class EloFit:
    elo: list[float]  # with a mean of zero
    covariance: "NDArray[Any]"
    leverage: "NDArray[Any]"  # how far one more win for the column moves the row's rating

    def half_width(self, bot: int) -> float:
        return Z * sqrt(max(self.covariance[bot][bot], 0))

    def centred_on(self, bots: Sequence[int]) -> "EloFit":
        """Return these ratings measured from the mean of some of the bots."""
        import numpy as np

        shift = np.eye(len(self.elo))
        shift[:, bots] -= 1 / len(bots)
        covariance = shift @ self.covariance @ shift.T
        return EloFit((shift @ self.elo).tolist(), covariance, self.leverage)

    def gap(self, a: int, b: int) -> tuple[float, float]:
        """Return one rating less another, with the half width of its interval."""
        variance = self.covariance[a][a] + self.covariance[b][b] - 2 * self.covariance[a][b]
        return self.elo[a] - self.elo[b], Z * sqrt(max(variance, 0))

    def apart(self, a: int, b: int) -> bool:
        """Return whether the games tell these two bots apart."""
        gap, half_width = self.gap(a, b)
        two_games = self.leverage[a][a] + self.leverage[b][b] - 2 * self.leverage[a][b]
        return bool(abs(gap) > max(half_width, (FEW_GAMES + 0.5) * two_games / 2))


def fit_meetings(
    bots: int,
    meetings: Sequence[Meeting],
    correlations: Iterable[tuple[int, int, float]] = (),
    shared: Iterable[tuple[list[int], Any]] = (),
) -> EloFit:
    """Fit the ratings of so many `bots` to their meetings.

    `correlations` names the pairs of meetings whose luck is not independent. `shared` names
    meetings on the same cards, with an array of the luck of each by round.
    """
    import numpy as np  # here, because workers load this package and never fit anything

    first, second = np.array([meeting[:2] for meeting in meetings]).T
    games = np.array([sum(g * times for (_, g), times in m.rounds.items()) for m in meetings])
    centre, variance, rate = np.array([estimate([meeting.rounds]) for meeting in meetings]).T
    # A bot's Agresti-Coull rounds, which keep a sweep finite, are shared among its matches.
    met = np.bincount([*first, *second])
    share = 1 / np.minimum(met[first], met[second])
    observed = rate + (centre - rate) * share

    def products(one: Any, other: Any, weights: Any) -> Any:
        """Sum the weighted products of these meetings' rows of the design, which is sparse.

        A meeting's row has +1 for its first bot and -1 for its second.
        """
        total = np.zeros((bots, bots))
        for (rows, sign), (columns, other_sign) in product(((first, 1), (second, -1)), repeat=2):
            np.add.at(total, (rows[one], columns[other]), sign * other_sign * weights)
        return total

    every = np.arange(len(meetings))
    strength = np.zeros(bots)
    for _ in range(100):  # Newton's method. The pseudo-inverse keeps the mean at zero.
        expected = 0.5 + 0.5 * np.tanh((strength[first] - strength[second]) / 2)
        weight = games * expected * (1 - expected)
        inverse = np.linalg.pinv(products(every, every, weight), 1e-12, hermitian=True)
        surprise = games * (observed - expected)
        step = inverse @ (np.bincount(first, surprise, bots) - np.bincount(second, surprise, bots))
        strength += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-5:
            break

    # The sandwich estimate, from the spread of rounds: mirrored games are not independent.
    # Among many matches, a short one has its spread about the fit, if its bots' rounds are varied
    # enough in all to show that. If not, it is given the spread of independent games.
    variety = np.array([sum(m.rounds.values()) - max(m.rounds.values()) for m in meetings])
    in_all = np.bincount(first, variety, bots) + np.bincount(second, variety, bots)
    about_the_fit = [
        sum(times * (wins - chance * size) ** 2 for (wins, size), times in meeting.rounds.items())
        for meeting, chance in zip(meetings, expected.tolist(), strict=True)
    ]
    short = np.where(np.minimum(in_all[first], in_all[second]) >= _VARIED, about_the_fit, weight)
    noise = np.where((centre == rate) | (share == 1), games**2 * variance, short)
    spread = np.sqrt(noise)
    filling = products(every, every, noise)
    if linked := list(correlations):
        one, other, correlation = map(np.array, zip(*linked, strict=True))
        both = products(one, other, correlation * spread[one] * spread[other])
        filling += both + both.T
    for places, luck in shared:
        unit = luck / np.maximum(np.linalg.norm(luck, axis=1, keepdims=True), 1e-12)
        by_round = np.zeros((bots, luck.shape[1]))
        np.add.at(by_round, first[places], unit * spread[places, None])
        np.add.at(by_round, second[places], -unit * spread[places, None])
        own = products(places, places, (unit**2).sum(1) * noise[places])
        filling += by_round @ by_round.T - own
    covariance = inverse @ filling @ inverse
    return EloFit((_ELO * strength).tolist(), _ELO**2 * covariance, _ELO * inverse)
