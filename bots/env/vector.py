"""The Gymnasium vector environment: a learner in seat 0, and one bot in all the other seats."""

import random
from collections.abc import Sequence
from typing import Any, TypeAlias, cast

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from bots.encoding import ACTIONS, Observation, illegal_action
from bots.env.episodes import Episodes, new_episodes
from bots.env.task import Task, key_for, observation_space
from bots.house import house_bot
from bots.house.random import Random
from bots.inprocess import as_requests
from bots.kit import Bot, Result
from bots.kit.bot import answer_all, overrides
from referee.cribbage import Rules

_Step: TypeAlias = tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    def __init__(
        self,
        num_envs: int,
        opponent: Bot | str = "greedy",
        *,
        players: int = 2,
        target: int = 121,
        reward: str = "win",
        episode: str = "game",
        scores: Sequence[int] | None = None,
        dealer: int | None = None,
        seed: int | None = None,
    ) -> None:
        self._task = Task(Rules(players, target), reward, episode, scores, dealer)
        self._bot = house_bot(opponent) if isinstance(opponent, str) else opponent
        if num_envs < 1:
            raise ValueError(f"`num_envs` must be 1 or more, not {num_envs}")
        if players not in self._bot.players or self._bot.tables < min(num_envs, Bot.tables):
            raise ValueError(
                f"the opponent's `players` and `tables` do not allow {num_envs} games of {players}"
            )
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._seeds, self._games = random.Random(seed), cast(Episodes | None, None)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The `scores` and `dealer` of `options` hold for every episode until the next reset."""
        if seed is not None:
            self._seeds.seed(int(seed))
        task = self._task.with_options(options)
        self._start = np.array(task.start, np.int16)
        self._games = new_episodes(task, key_for(self._seeds.getrandbits(128)), self.num_envs)
        return self._next_choice(self._games), {"scores": self._scores.copy()}

    def step(self, actions: Any) -> _Step:
        """A game that has just ended starts again, and its action is ignored."""
        if self._games is None:
            raise gymnasium.error.ResetNeeded("call `reset` before `step`")
        before = np.where(self._over[:, None], self._start, self._scores)
        self._games.act(self._legal(np.asarray(actions)).tolist())
        observation = self._next_choice(self._games)
        rewards, truncated = self._task.rewards(0, before, self._scores), np.zeros_like(self._over)
        return observation, rewards, self._over.copy(), truncated, {"scores": self._scores.copy()}

    def _legal(self, actions: NDArray[Any]) -> NDArray[Any]:
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            given = f"{actions.dtype} in the shape {actions.shape}"
            raise ValueError(f"`step` needs {self.num_envs} whole numbers, not {given}")
        known = actions.clip(0, len(ACTIONS) - 1)
        allowed = self._mask[np.arange(self.num_envs), known] & (known == actions)
        for index in np.flatnonzero(~self._over & (allowed == 0))[:1]:
            legal = np.flatnonzero(self._mask[index]).tolist()
            raise ValueError(f"in game {index}, {illegal_action(actions[index], legal)}")
        return known

    def _next_choice(self, games: Episodes) -> Observation:
        while True:
            waiting = games.waiting(type(self._bot) is Random)
            self._tell_results(games)
            if not waiting:
                break
            for start in range(0, len(waiting), self._bot.tables):
                self._ask(games, waiting[start : start + self._bot.tables])
        numbers, mask, scores, over = games.observe()
        self._mask = np.frombuffer(mask, np.int8).reshape(self.num_envs, -1)
        self._scores = np.frombuffer(scores, np.int16).reshape(self.num_envs, -1)
        self._over = np.frombuffer(over, bool)
        observation = np.frombuffer(numbers, np.float32).reshape(self.num_envs, -1)
        return {"observation": observation, "action_mask": self._mask.copy()}

    def _tell_results(self, games: Episodes) -> None:
        rules = self._task.rules
        for seat in range(1, rules.players) if overrides(self._bot, "result") else ():
            for line in games.results(range(self.num_envs), seat).splitlines():
                self._bot.result(Result(line, rules.target))

    def _ask(self, games: Episodes, waiting: list[int]) -> None:
        requests = as_requests(games.requests(waiting), self._task.rules.target)
        for game, request, move in zip(
            waiting, requests, answer_all(self._bot, requests), strict=True
        ):
            if not games.try_move(game, (move,) if isinstance(move, str) else move or (), ""):
                raise ValueError(f"the opponent answered {move!r} to {request}, which is illegal")
