"""What a sitting asks of a person, whether they are at a terminal or in a browser."""

from collections.abc import Sequence
from typing import Protocol

from arena.analysis import Verdict
from arena.ui.narration import Step
from referee.cribbage import Move, View


class TakeBack(Exception):
    """The person wants their last move back. A `Player` may raise it in place of any answer."""


class Player(Protocol):
    """It is given only what its seat may know, and only when the seat may know it."""

    def begin(self, steps: Sequence[Step]) -> None:
        """The game so far: when it is new, is resumed, or has had a move taken back."""

    async def see(self, step: Step) -> None: ...

    async def pause(self, before_show: bool) -> None:
        """Return when the person has taken in the end of the play, or a show."""

    async def count(self, covered: Step) -> int:
        """The points that they find in their own show, which the step does not give away."""

    async def choose(self, view: View) -> Move:
        """A legal move."""

    async def keeps(self, verdict: Verdict) -> bool:
        """Whether a costly move is to stand. No bot has heard of it yet."""
