"""Elo for every bot, fitted over all matches at once (Bradley and Terry's model)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt, tanh
from typing import NamedTuple

from arena._figures.statistics import Rounds, Z, estimate

_ELO = 400 / log(10)


class Pairing(NamedTuple):
    first: int
    second: int
    rounds: Rounds  # the first bot's


@dataclass(frozen=True)
class Ratings:
    elo: list[float]  # with a mean of zero
    covariance: list[list[float]]

    def reach(self, bot: int) -> float:
        return Z * sqrt(max(self.covariance[bot][bot], 0))

    def apart(self, a: int, b: int) -> bool:
        variance = self.covariance[a][a] + self.covariance[b][b] - 2 * self.covariance[a][b]
        return abs(self.elo[a] - self.elo[b]) > Z * sqrt(max(variance, 0))


def _solve(matrix: list[list[float]], right: list[list[float]]) -> list[list[float]]:
    """For a positive definite matrix. Importing numpy would cost more than nearly any fit."""
    size = len(matrix)
    rows = [[*row, *more] for row, more in zip(matrix, right, strict=True)]
    for at in range(size):
        pivot = [value / rows[at][0] for value in rows[at][1:]]
        rows = [
            [value - row[0] * step for value, step in zip(row[1:], pivot, strict=True)]
            for row in rows
        ]
        rows[at] = pivot
    return rows


def _laplacian(bots: int, pairings: Sequence[Pairing], weights: list[float]) -> list[list[float]]:
    matrix = [[0.0] * bots for _ in range(bots)]
    for (a, b, _), weight in zip(pairings, weights, strict=True):
        matrix[a][a] += weight
        matrix[b][b] += weight
        matrix[a][b] -= weight
        matrix[b][a] -= weight
    return matrix


def fit(bots: int, pairings: Sequence[Pairing]) -> Ratings:
    games = [sum(g * times for (_, g), times in each.rounds.items()) for each in pairings]
    found = [estimate([each.rounds]) for each in pairings]
    # A bot's imagined rounds, which keep a sweep finite, are shared among its matches.
    met = Counter(bot for a, b, _ in pairings for bot in (a, b))
    shares = [1 / min(met[a], met[b]) for a, b, _ in pairings]
    rates = [e.rate + (e.centre - e.rate) * share for e, share in zip(found, shares, strict=True)]

    strength = [0.0] * bots
    for _ in range(100):  # Newton's method
        surplus, weights = [[0.0] for _ in range(bots)], []
        for (a, b, _), played, rate in zip(pairings, games, rates, strict=True):
            expected = 0.5 + 0.5 * tanh((strength[a] - strength[b]) / 2)
            surplus[a][0] += played * (rate - expected)
            surplus[b][0] -= played * (rate - expected)
            weights.append(played * expected * (1 - expected))
        information = _laplacian(bots, pairings, weights)
        for bot in range(bots):  # only differences are known, so this pins the mean
            information[bot][bot] += 1e-8 * max(games)
        steps = [row[0] for row in _solve(information, surplus)]
        longest = max(map(abs, steps))
        strength = [s + step / max(longest, 1) for s, step in zip(strength, steps, strict=True)]
        if longest < 1e-5:
            break

    # The sandwich estimate, from the spread of rounds: mirrored games are not independent.
    # Among many matches, a short one is given the spread of independent games.
    noise = [
        played**2 * e.variance if e.centre == e.rate or share == 1 else weight
        for played, e, share, weight in zip(games, found, shares, weights, strict=True)
    ]
    half = _solve(information, _laplacian(bots, pairings, noise))
    covariance = _solve(information, [list(column) for column in zip(*half, strict=True)])
    mean = sum(strength) / bots
    return Ratings(
        [_ELO * (s - mean) for s in strength],
        [[_ELO**2 * value for value in row] for row in covariance],
    )
