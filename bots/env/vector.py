"""The Gymnasium vector environment, with a learner in seat 0."""

import math
import random
from collections.abc import Sequence
from typing import Any, TypeAlias, cast

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from bots.encoding import ACTIONS, Observation
from bots.env import opponents
from bots.env.episodes import Episodes, new_episodes
from bots.env.task import Task, as_words, checked_mode, key_for, observation_space
from bots.house.random import Random
from bots.kit import Bot, parse_request
from referee.cribbage.rules import Rules

_Step: TypeAlias = tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    def __init__(
        self,
        num_envs: int,
        opponent: opponents.Opponents = "greedy",
        *,
        players: int = 2,
        target: int = 121,
        reward: str = "win",
        episode: str = "game",
        scores: Sequence[int] | None = None,
        dealer: int | None = None,
        seed: int | None = None,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        self._task = Task(Rules(players, target), reward, episode, scores, dealer)
        if num_envs < 1:
            raise ValueError(f"`num_envs` must be 1 or more, not {num_envs}")
        self._opponents = opponents.read_opponents(opponent, num_envs, players)
        self.num_envs = num_envs
        self.render_mode = checked_mode(render_mode)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["ansi"]}
        self.single_observation_space = observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._seeds = random.Random(seed)
        self._games = cast(Episodes | None, None)
        self._most_steps = max_episode_steps or math.inf
        self._steps = np.zeros(num_envs, int)  # of each game's episode
        self._truncated = np.zeros(num_envs, bool)
        self._all = list(range(num_envs))
        self._drawn = np.zeros(num_envs, int)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Start again.

        The `scores` and `dealer` of `options` hold for every episode until the next reset.

        With a `reset_mask` among the options, only those games start again.
        """
        chosen = self._chosen_by(options or {})
        if seed is not None and np.ndim(cast(Any, seed)) == 0:
            first = int(cast(int, seed))
            super().reset(seed=first)
            self._seeds.seed(first)
            seed = None if chosen == self._all else range(first, first + self.num_envs)
        each = cast(Sequence[int | None] | None, seed)
        if each is not None:
            if len(each) != self.num_envs:
                raise ValueError(f"`seed` needs one for each of {self.num_envs} games: {each}")
            if None not in each:
                self._seeds.seed(str(list(map(str, each))))
        if chosen == self._all:
            task = self._task.with_options(options)
            self._start = np.array(task.start, np.int16)
            # A game's own seed names its pack, so the key must not depend on the other seeds.
            key = key_for(self._seeds.getrandbits(128) if each is None else 0)
            self._games = new_episodes(task, key, self.num_envs)
        games = self._begun()
        for game in chosen if each is not None or chosen != self._all else ():
            own = None if each is None else each[game]
            source = self._seeds if own is None else random.Random(int(own))
            games.start_again(game, 1 + source.getrandbits(61))
        self._draw_opponents(chosen)
        self._steps[chosen] = 0
        self._truncated[chosen] = False
        return self._next_choice(games), self._info()

    def _info(self) -> dict[str, Any]:
        """Return the scores, with the mask by which Gymnasium knows that every game has them."""
        return {"scores": self._scores.copy(), "_scores": np.ones(self.num_envs, bool)}

    def _chosen_by(self, options: dict[str, Any]) -> list[int]:
        for name in options:
            if name not in ("scores", "dealer", "reset_mask"):
                raise ValueError(f"{name!r} is no option: they are scores, dealer and reset_mask")
        mask = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise ValueError(f"`reset_mask` needs True or False for each of {self.num_envs} games")
        if not mask.all() and len(options) > 1:
            raise ValueError("`scores` and `dealer` are for all the games, so give no `reset_mask`")
        return list(np.flatnonzero(mask).tolist())

    def _begun(self) -> Episodes:
        if self._games is None:
            raise gymnasium.error.ResetNeeded("call `reset` for all the games first")
        return self._games

    def _draw_opponents(self, games: Sequence[int] | NDArray[Any]) -> None:
        if len(self._opponents) > 1:
            self._drawn[games] = self._seeds.choices(range(len(self._opponents)), k=len(games))

    def step(self, actions: Any) -> _Step:
        """Make one move in each game.

        One that has just ended starts again, and its action is ignored.
        """
        games = self._begun()
        ended = self._over | self._truncated
        before = np.where(ended[:, None], self._start, self._scores)
        legal = opponents.legal_actions(actions, self._mask, self._all, "`step`", ended)
        if self._truncated.any():
            going = np.flatnonzero(~self._truncated).tolist()
            games.act(going, [legal[game] for game in going])
            for game in np.flatnonzero(self._truncated).tolist():
                games.start_again(game, 1 + self._seeds.getrandbits(61))
        else:
            games.act(self._all, legal)
        self._draw_opponents(np.flatnonzero(ended))
        observation = self._next_choice(games)
        self._steps = np.where(ended, 0, self._steps + 1)
        self._truncated = (self._steps >= self._most_steps) & ~self._over
        rewards = self._task.rewards(0, before, self._scores)
        return observation, rewards, self._over.copy(), self._truncated.copy(), self._info()

    def _against(self, opponent: int, games: list[int]) -> list[int]:
        if len(self._opponents) == 1:
            return games
        return list(np.array(games, int)[self._drawn[games] == opponent].tolist())

    def _next_choice(self, games: Episodes) -> Observation:
        rules = self._task.rules
        at_random = all(type(each) is Random for each in self._opponents)
        waiting = self._all
        while waiting:
            waiting = games.waiting(at_random)
            for number, opponent in enumerate(self._opponents):
                if opponents.listens(opponent):
                    own = self._against(number, self._all)
                    opponents.tell_results(cast(Bot, opponent), games, own, rules)
                if own := self._against(number, waiting):
                    opponents.move(opponent, games, own, rules)
        observation, self._scores, self._over = games.observe()
        self._mask = observation["action_mask"].copy()
        return observation

    def render(self) -> tuple[Any, ...] | None:
        """Return what the learner sees in each game, in the mode `ansi`."""
        if not self.render_mode:
            return None
        games = self._begun()
        target = self._task.rules.target
        return tuple(
            f"The episode is over, at {self._scores[game].tolist()}."
            if self._over[game]
            else as_words(parse_request(games.requests([game])[0], target).view)
            for game in self._all
        )
