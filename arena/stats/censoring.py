"""Work out the mean cost a game, when forfeits have cut some games short.

A short game has had less time to cost anything. So the costs at each stage of a game are averaged
over only the games that were not cut short before it, and the stages are added up.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

Stage: TypeAlias = tuple[int, int]  # how far a game has got; a later stage is greater


class SampledGame(NamedTuple):
    round: Hashable  # games that share cards have the same
    stop: Stage | None  # the last stage that it reached, if it was cut short


class GameSample:
    """Some games, of which at least one was played to its end."""

    def __init__(self, games: Sequence[SampledGame]) -> None:
        self.games = games
        self._stops = sorted(game.stop for game in games if game.stop)
        self.finished = len(games) - len(self._stops)

    def cut_short_before(self, stage: Stage | None) -> int:
        """Count the games that never reached a stage, or with None, the end."""
        return bisect_left(self._stops, stage) if stage else len(self._stops)


class MeanCost:
    """The mean of one kind of cost over a sample, with each round's part in its error."""

    def __init__(self, sample: GameSample) -> None:
        self._sample = sample
        self._by_round: dict[Hashable, float] = defaultdict(float)
        self._by_games_lost: dict[int, float] = defaultdict(float)

    def add(self, game: SampledGame, stage: Stage, cost: float) -> None:
        lost = self._sample.cut_short_before(min(stage, game.stop or stage))
        share = cost / (len(self._sample.games) - lost)
        self._by_round[game.round] += share
        self._by_games_lost[lost] += share

    @property
    def mean(self) -> float:
        return sum(self._by_round.values())

    def residuals(self) -> dict[Hashable, float]:
        """Return how far each round has moved the mean.

        The sum of their squares is its variance.
        """
        games = self._sample.games
        stretches = range(len(games) - self._sample.finished + 1)
        each_games_share = (self._by_games_lost[n] / max(len(games) - n, 1) for n in stretches)
        expected = list(accumulate(each_games_share))
        residuals = {game.round: self._by_round[game.round] for game in games}
        for game in games:
            residuals[game.round] -= expected[self._sample.cut_short_before(game.stop)]
        return residuals
