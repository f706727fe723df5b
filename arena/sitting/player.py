"""What a game asks of a person, at a terminal or in a browser."""

from collections.abc import Sequence
from typing import Protocol

from arena.analysis.judge import Judgement
from arena.narration.narrator import Step
from referee.cribbage.cards import Move
from referee.cribbage.view import View


class TakeBack(Exception):
    """The person wants their last move back. It may be raised in place of any answer."""


class PersonsSeat(Protocol):
    """A person's interface, which is given only what the seat may know, when it may know it."""

    def begin(self, steps: Sequence[Step]) -> None:
        """Show the game so far: when it is new, is resumed, or has had a move taken back."""

    async def see(self, step: Step) -> None: ...

    async def pause(self, before_show: bool) -> None:
        """Return when the person has taken in the end of the play, or a show."""

    async def count(self, with_points_hidden: Step) -> int:
        """Ask for the points in their own show, which the step does not give away."""

    async def choose(self, view: View) -> Move:
        """Ask for a legal move."""

    async def keeps(self, verdict: Judgement) -> bool:
        """Ask whether a costly move is to stand. No bot has heard of it yet."""
