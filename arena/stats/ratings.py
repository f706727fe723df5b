"""Elo for every bot, fitted over all matches at once (the Bradley-Terry model)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log, sqrt
from typing import Any, NamedTuple

from arena.stats.intervals import FEW_GAMES, Rounds, Z, estimate

_ELO = 400 / log(10)


class Meeting(NamedTuple):
    first: int
    second: int
    rounds: Rounds  # the first bot's


@dataclass(frozen=True)
class Ratings:
    elo: list[float]  # with a mean of zero
    covariance: list[list[float]]
    leverage: list[list[float]]  # how far one more win for the column moves the row's rating

    def half_width(self, bot: int) -> float:
        return Z * sqrt(max(self.covariance[bot][bot], 0))

    def centred_on(self, bots: Sequence[int]) -> "Ratings":
        """Measured from the mean of these bots alone."""
        import numpy as np

        shift = np.eye(len(self.elo))
        shift[:, bots] -= 1 / len(bots)
        covariance = (shift @ self.covariance @ shift.T).tolist()
        return Ratings((shift @ self.elo).tolist(), covariance, self.leverage)

    def gap(self, a: int, b: int) -> tuple[float, float]:
        """One rating less another, with the half width of its interval."""
        variance = self.covariance[a][a] + self.covariance[b][b] - 2 * self.covariance[a][b]
        return self.elo[a] - self.elo[b], Z * sqrt(max(variance, 0))

    def apart(self, a: int, b: int) -> bool:
        """Whether the games tell these two bots apart."""
        gap, half_width = self.gap(a, b)
        two_games = self.leverage[a][a] + self.leverage[b][b] - 2 * self.leverage[a][b]
        return abs(gap) > max(half_width, (FEW_GAMES + 0.5) * two_games / 2)


def fit_ratings(
    bots: int,
    meetings: Sequence[Meeting],
    correlations: Iterable[tuple[int, int, float]] = (),
    shared: Iterable[tuple[list[int], Any]] = (),
) -> Ratings:
    """`correlations` names the pairs of meetings whose luck is not independent. `shared` names
    meetings on the same cards, with an array of the luck of each by round."""
    import numpy as np  # here, because workers load this package and never fit anything

    first, second = np.array([meeting[:2] for meeting in meetings]).T
    games = np.array([sum(g * times for (_, g), times in m.rounds.items()) for m in meetings])
    centre, variance, rate = np.array([estimate([meeting.rounds]) for meeting in meetings]).T
    # A bot's Agresti-Coull rounds, which keep a sweep finite, are shared among its matches.
    met = np.bincount([*first, *second])
    share = 1 / np.minimum(met[first], met[second])
    observed = rate + (centre - rate) * share
    design = np.zeros((len(meetings), bots))  # a row for each meeting: +1 and -1 for its bots
    design[np.arange(len(meetings)), first], design[np.arange(len(meetings)), second] = 1, -1

    strength = np.zeros(bots)
    for _ in range(100):  # Newton's method. The pseudo-inverse keeps the mean at zero.
        expected = 0.5 + 0.5 * np.tanh(design @ strength / 2)
        weight = games * expected * (1 - expected)
        inverse = np.linalg.pinv(design.T * weight @ design, 1e-12, hermitian=True)
        step = inverse @ (design.T @ (games * (observed - expected)))
        strength += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-5:
            break

    # The sandwich estimate, from the spread of rounds: mirrored games are not independent.
    # Among many matches, a short one is given the spread of independent games.
    noise = np.where((centre == rate) | (share == 1), games**2 * variance, weight)
    scaled = design * np.sqrt(noise)[:, None]
    linked = scaled.copy()
    for one, other, correlation in correlations:
        linked[one] += correlation * scaled[other]
        linked[other] += correlation * scaled[one]
    for places, luck in shared:
        unit = luck / np.maximum(np.linalg.norm(luck, axis=1, keepdims=True), 1e-12)
        own = (unit**2).sum(1, keepdims=True) * scaled[places]
        linked[places] += unit @ (unit.T @ scaled[places]) - own
    covariance = inverse @ (scaled.T @ linked) @ inverse
    return Ratings(
        (_ELO * strength).tolist(), (_ELO**2 * covariance).tolist(), (_ELO * inverse).tolist()
    )
