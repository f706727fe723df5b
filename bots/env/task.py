"""What both environments are told: the rules, the episodes, and the reward."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from bots.encoding import ACTIONS, WIDTH
from referee.cribbage.deck import match_key
from referee.cribbage.game import Game, check_start
from referee.cribbage.rules import MAX_TARGET, Rules
from referee.cribbage.view import View


@dataclass(frozen=True)
class Task:
    rules: Rules
    reward: str
    episode: str
    scores: Sequence[int] | None
    dealer: int | None

    def __post_init__(self) -> None:
        for name, allowed in (("reward", ("win", "points")), ("episode", ("game", "deal"))):
            if getattr(self, name) not in allowed:
                choices = " or ".join(map(repr, allowed))
                raise ValueError(f"`{name}` must be {choices}, not {getattr(self, name)!r}")
        check_start(self.rules, self.start, self.dealer or 0)

    @property
    def start(self) -> tuple[int, ...]:
        return (0,) * self.rules.players if self.scores is None else tuple(map(int, self.scores))

    def with_options(self, options: Mapping[str, Any] | None) -> "Task":
        """Return this task with any other `scores` and `dealer` that `reset` is given."""
        return replace(
            self, **{k: v for k, v in (options or {}).items() if k in ("scores", "dealer")}
        )

    def is_over(self, game: Game) -> bool:
        return game.winner is not None or (self.episode == "deal" and game.deal.number > 1)

    def rewards(self, seat: int, before: NDArray[Any], after: NDArray[Any]) -> NDArray[np.float32]:
        """Return a seat's reward for going between these scores, whose last axis is the seats.

        What one side gains, the others lose between them.
        """
        made = after - before
        if self.reward == "win":
            made = (after == self.rules.target) & (made > 0)
        made = made[..., : self.rules.sides].astype(np.float32)
        sides = self.rules.sides
        own = made[..., self.rules.side_of(seat)]
        return np.asarray(own - (made.sum(-1) - own) / (sides - 1), np.float32)


def observation_space() -> gymnasium.spaces.Dict:
    return gymnasium.spaces.Dict(
        observation=gymnasium.spaces.Box(0, MAX_TARGET / 121, (WIDTH,), np.float32),
        action_mask=gymnasium.spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )


def key_for(seed: int | None) -> bytes:
    return match_key(secrets.token_hex(16) if seed is None else str(seed), [])


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi"):
        raise ValueError(f"`render_mode` must be None or 'ansi', not {render_mode!r}")
    return render_mode


def as_words(view: View) -> str:
    """Describe a seat's view, for the render mode `ansi`."""
    return (
        f"Deal {view.deal}, dealt by seat {view.dealer}, at {list(view.scores)}.\n"
        f"Seat {view.seat} holds {' '.join(view.hand) or 'nothing'}."
    ) + (
        f" The starter is {view.starter}.\nThe count is {view.count}: {' '.join(view.pile)}"
        if view.starter
        else ""
    )
