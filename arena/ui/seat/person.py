"""Ask a person at the terminal for their moves."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from arena.analysis.advice import Hint
from arena.analysis.judge import Judgement
from arena.narration.narrator import Moment, Step
from arena.sitting.coach import Debrief
from arena.sitting.folder import OWN_SEAT
from arena.sitting.player import TakeBack
from arena.sitting.sitting import SHOWS, Sitting
from arena.ui.seat.choosing import InvalidInput, read_count, read_move
from arena.ui.seat.help import help_page, reasons
from arena.ui.seat.screen import Screen
from arena.ui.terminal.printing import say
from arena.ui.wording.decisions import JUDGE, choice, position, what_it_cost
from arena.ui.wording.figures import percent
from referee.cribbage.cards import Card, Move
from referee.cribbage.view import Phase, View
from referee.processes.system import wait_for_typing

_T = TypeVar("_T")
_TOLD = 3


class PlayerQuit(Exception):
    """The person asked to leave."""


class TerminalPlayer:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._screen = Screen(sitting.rules, sitting.names)
        self._is_welcomed = False
        self._pending: Sequence[Step] = ()  # held back until the bots have started
        self._coach_message = ""  # the coach's, which stays until the next answer

    def begin(self, steps: Sequence[Step]) -> None:
        self._pending = [step for step in steps if step.deal == steps[-1].deal]
        self._coach_message = "Your move is taken back." if self._is_welcomed else ""

    async def see(self, step: Step) -> None:
        self._show_pending()
        self._tell(step)
        if step.kind in (Moment.PLAY, Moment.END):
            self._screen.draw(step)
            self._screen.pause_briefly()

    async def pause(self, before_show: bool) -> None:
        self._ask("Press Enter for the show." if before_show else "Press Enter to go on.", str)

    async def count(self, hidden: Step) -> int:
        self._show_pending()
        self._screen.forget()
        self._tell(hidden)
        return self._ask(f"How many points is your {hidden.kind}? (h help):", read_count)

    async def choose(self, view: View) -> Move:
        legal = view.legal
        prompt = "Play a card"
        if view.phase is Phase.THROW:
            legal = view.hand
            crib = "your" if view.dealer == OWN_SEAT else f"{self._sitting.names[view.dealer]}'s"
            prompt = f"Throw {'two cards' if view.players == 2 else 'a card'} to {crib} crib"

        def read(typed: str) -> Move:
            if typed.lower() in ("?", "hint"):
                self._sitting.note_hint()
                raise InvalidInput(_hint(self._sitting.coach.hint(view)))
            return read_move(typed, view)

        return self._ask(f"{prompt} (? hint, h help):", read, legal)

    async def keeps(self, verdict: Judgement) -> bool:
        """Show the coach's objection, and keep the move, since the person can type `undo`."""
        self._coach_message = (
            f"Coach: {what_it_cost(verdict)} {verdict.why} Type undo to take it back."
        )
        return True

    def _help(self) -> None:
        self._screen.page(help_page(self._sitting.rules.target))
        read_line("Press Enter to go on.")

    def _show_pending(self) -> None:
        if not self._is_welcomed:
            self._is_welcomed = True
            self._help()
        unreported = self._pending
        self._pending = ()
        for step in unreported:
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
        """Ask until `read` accepts the answer, instead of raising `InvalidInput`."""
        self._show_pending()
        message = self._coach_message
        self._coach_message = ""
        while True:
            self._screen.draw(self._step, legal, message)
            typed = read_line(prompt)
            if typed.lower() in ("undo", "u"):
                if self._sitting.can_take_back:
                    raise TakeBack
                message = (
                    "The game is decided." if self._sitting.record else "You have not moved yet."
                )
            elif read is not str and (
                typed.lower() in ("h", "help") or (typed == "?" and not legal)
            ):
                self._help()
            else:
                try:
                    return read(typed)
                except InvalidInput as error:
                    message = str(error)


def read_line(prompt: str) -> str:
    """Ask for a line. Raises `PlayerQuit` if the person wants to stop."""
    print(f" {prompt} ", end="", flush=True)
    wait_for_typing()
    try:
        text = input().strip()
    except EOFError:
        raise KeyboardInterrupt from None
    except UnicodeError:
        return "\ufffd"
    if text.lower() in ("quit", "exit") or text == "q":
        raise PlayerQuit
    return text


def _hint(found: Hint) -> str:
    best, *others = (f"{' '.join(move)} ({percent(chance)})" for move, chance in found.moves)
    return f"Hint, by winning chance: {best}, then {', '.join(others)}. {found.why}"


def print_debrief(found: Debrief) -> None:
    throws = sum(each.cost for each in found.decisions if each.view.phase is Phase.THROW)
    given_away = max(-found.own_moves, 0)
    say(
        f"Review: you gave away {percent(given_away)} of winning chance,"
        f" {percent(throws)} in discards and {percent(max(given_away - throws, 0))} in plays."
    )
    for each in found.mistakes[:_TOLD]:
        say(f"Deal {each.view.deal}: you {choice(each)}", f"{percent(each.cost):>6}  ")
        say(f"as {position(each.view)}. {each.why}", " " * 8)
    print(JUDGE)
