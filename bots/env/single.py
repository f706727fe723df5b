"""The Gymnasium environment of one game, which is registered as `Cribbage-v0`."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from bots.encoding import Observation
from bots.env.opponents import Opponents
from bots.env.vector import VectorEnv


class SingleEnv(gymnasium.Env[Observation, SupportsIndex]):
    """One game, with `VectorEnv`'s arguments. An illegal action loses, since libraries try them."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, opponent: Opponents = "greedy", render_mode: str | None = None, **task: Any
    ) -> None:
        self._games = VectorEnv(1, opponent, render_mode=render_mode, **task)
        self.render_mode = render_mode
        self.observation_space = self._games.single_observation_space
        self.action_space = self._games.single_action_space
        self._worst = -float(task.get("target", 121) if task.get("reward") == "points" else 1)
        self._seen: Observation = {}
        self._scores: NDArray[Any] = np.zeros(0)
        self._ended = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._note(*self._games.reset(seed=seed, options=options), ended=False)
        return self._observation(), {"scores": self._scores.copy()}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        reward = 0.0
        mask = self.action_masks()
        number = int(action)
        is_illegal = not (self._ended or (0 <= number < len(mask) and mask[number]))
        if is_illegal:
            reward = self._worst
            self._ended = True
        elif not self._ended:
            seen, rewards, ended, _, info = self._games.step([number])
            reward = float(rewards[0])
            self._note(seen, info, bool(ended[0]))
        info = {"scores": self._scores.copy(), "illegal": is_illegal}
        return self._observation(), reward, self._ended, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are legal, as sb3-contrib asks."""
        if not self._seen:
            raise gymnasium.error.ResetNeeded("call `reset` first")
        return self._seen["action_mask"].astype(bool)

    def render(self) -> Any:
        return frames[0] if (frames := self._games.render()) else None

    def _note(self, seen: Observation, info: dict[str, Any], ended: bool) -> None:
        self._seen = {name: rows[0] for name, rows in seen.items()}
        self._scores = info["scores"][0]
        self._ended = ended

    def _observation(self) -> Observation:
        return {name: row.copy() for name, row in self._seen.items()}
