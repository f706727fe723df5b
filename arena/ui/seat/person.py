"""This module implements a sitting's `Player` for a person at the terminal."""

import select
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from arena.analysis import Verdict
from arena.sitting import OWN_SEAT, SHOWS, Sitting, TakeBack, hint
from arena.ui.narration import Moment, Step
from arena.ui.seat.choosing import Slip, read_count, read_move
from arena.ui.seat.help import help_page, reasons
from arena.ui.seat.screen import Screen
from arena.ui.terminal import percent, what_it_cost
from referee.cribbage import Card, Move, Phase, View

_T = TypeVar("_T")


class Left(Exception):
    """The person asked to leave."""


class Person:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._screen = sitting, Screen(sitting.rules, sitting.names)
        self._is_welcomed = False
        self._untold: Sequence[Step] = ()  # held back until the bots have started
        self._remark = ""  # the coach's, which stays until the next answer

    def begin(self, steps: Sequence[Step]) -> None:
        self._untold = [step for step in steps if step.deal == steps[-1].deal]
        self._remark = "Your move is taken back." if self._is_welcomed else ""

    async def see(self, step: Step) -> None:
        self._settle()
        self._tell(step)
        if step.kind in (Moment.PLAY, Moment.END):
            self._screen.draw(step)
            self._screen.beat()

    async def pause(self, before_show: bool) -> None:
        self._ask("Press Enter for the show." if before_show else "Press Enter to go on.", str)

    async def count(self, covered: Step) -> int:
        self._settle()
        self._screen.forget()
        self._tell(covered)
        return self._ask(f"How many points is your {covered.kind}? (h help):", read_count)

    async def choose(self, view: View) -> Move:
        legal, prompt = view.legal, "Play a card"
        if view.phase is Phase.THROW:
            legal = view.hand
            crib = "your" if view.dealer == OWN_SEAT else f"{self._sitting.names[view.dealer]}'s"
            prompt = f"Throw {'two cards' if view.players == 2 else 'a card'} to {crib} crib"

        def read(typed: str) -> Move:
            if typed.lower() in ("?", "hint"):
                self._sitting.note_hint()
                raise Slip(_hint(view))
            return read_move(typed, view)

        return self._ask(f"{prompt} (? hint, h help):", read, legal)

    async def keeps(self, verdict: Verdict) -> bool:
        """Show the coach's objection, and keep the move, since the person can type `undo`."""
        self._remark = f"Coach: {what_it_cost(verdict)} {verdict.why} Type undo to take it back."
        return True

    def _help(self) -> None:
        self._screen.page(help_page(self._sitting.rules.target))
        read_line("Press Enter to go on.")

    def _settle(self) -> None:
        if not self._is_welcomed:
            self._is_welcomed = True
            self._help()
        untold, self._untold = self._untold, ()
        for step in untold:
            self._tell(step)

    def _tell(self, step: Step) -> None:
        self._step = step
        if step.kind in (*SHOWS, Moment.DEAL):
            self._screen.forget()
        if step.comment:
            self._screen.add([step.comment], "bold cyan")
        if step.kind is not Moment.THROW or step.cards:
            self._screen.add([step.text, *reasons(step)], "yellow" if step.points else "")

    def _ask(
        self, prompt: str, read: Callable[[str], _T], legal: Sequence[Card] | None = None
    ) -> _T:
        """Ask until `read` accepts the answer, instead of raising `Slip`."""
        self._settle()
        aside, self._remark = self._remark, ""
        while True:
            self._screen.draw(self._step, legal, aside)
            typed = read_line(prompt)
            if typed.lower() in ("undo", "u"):
                if self._sitting.can_take_back:
                    raise TakeBack
                aside = (
                    "The game is decided." if self._sitting.record else "You have not moved yet."
                )
            elif read is not str and typed.lower() in ("h", "help", *["?"] * (not legal)):
                self._help()
            else:
                try:
                    return read(typed)
                except Slip as slip:
                    aside = str(slip)


def read_line(prompt: str) -> str:
    """Ask for a line. Raises `Left` if the person wants to stop."""
    print(f" {prompt} ", end="", flush=True)
    # A read would sleep through a Ctrl-C that came just before it began.
    while sys.stdin.isatty() and not select.select([sys.stdin], [], [], 0.2)[0]:
        pass
    try:
        text = input().strip()
    except EOFError:
        raise KeyboardInterrupt from None
    except UnicodeError:
        return "\ufffd"
    if text.lower() in ("quit", "exit") or text == "q":
        raise Left
    return text


def _hint(view: View) -> str:
    found = hint(view, " ".join)
    best, *others = (f"{' '.join(move)} ({percent(chance)})" for move, chance in found.moves)
    return f"Hint, by winning chance: {best}, then {', '.join(others)}. {found.why}"
