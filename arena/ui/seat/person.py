"""A person at the terminal, who is told the game's events and chooses moves from a view."""

import select
import sys

from msgspec import structs

from arena.ui.narration import Moment, Narrator, Step
from arena.ui.seat.choosing import Slip, read_move
from arena.ui.seat.counting import Counting, read_count
from arena.ui.seat.help import HELP, reasons
from arena.ui.seat.screen import OWN_SEAT, Screen
from arena.ui.terminal import percent
from bots.champion import evaluate
from referee.cribbage import Event, Move, Phase, Rules, View
from referee.formats import FaultRecord


class Left(Exception):
    """The person asked to leave."""


_SHOWS = (Moment.HAND, Moment.CRIB)


class Person:
    def __init__(self, rules: Rules, names: list[str], counts: bool) -> None:
        self.counting = Counting() if counts else None
        self._rules, self._names = rules, names
        self._narrator = Narrator(rules, names, OWN_SEAT)
        self._screen = Screen(rules, names)
        self._unseen: list[Event] = []

    def welcome(self) -> None:
        self._screen.page(HELP.format(target=self._rules.target))
        self._read("Press Enter to go on.")

    def hear(self, events: list[Event]) -> None:
        self._unseen += events

    def catch_up(self, fault: FaultRecord | None = None) -> None:
        """Show what has happened since the last move, stopping at each show."""
        screen = self._screen
        while self._unseen:
            step = self._narrator.tell(self._unseen.pop(0), fault)
            if step.kind in _SHOWS and self._step.kind not in _SHOWS:
                self._wait("Press Enter for the show.")
            if step.kind in (*_SHOWS, Moment.DEAL):
                screen.forget()
            if self.counting and step.kind in _SHOWS and step.seat == OWN_SEAT:
                verdict = self.counting.judge(step, self._ask_count(step))
                screen.add([verdict], "bold cyan")
            self._step: Step = step
            if step.kind is not Moment.THROW or step.cards:
                screen.add([step.text, *reasons(step)], "yellow" if step.points else "")
            if step.kind in _SHOWS:
                self._wait("Press Enter to go on.")
            elif step.kind in (Moment.PLAY, Moment.END):
                screen.draw(step)
                screen.beat()

    def _ask_count(self, step: Step) -> int:
        """The pegs stay where they were, or they would give the answer."""
        before = structs.replace(step, scores=self._step.scores, behind=self._step.behind)
        self._screen.add(
            [f"Your {step.kind} is {' '.join(step.cards)}, with the starter {step.starter}."]
        )
        aside = ""
        while True:
            self._screen.draw(before, aside=aside)
            typed = self._read(f"How many points is your {step.kind}? (h help):")
            if typed.lower() in ("h", "help", "?"):
                self.welcome()
                continue
            try:
                claimed = read_count(typed)
            except Slip as slip:
                aside = str(slip)
            else:
                self._screen.forget()
                return claimed

    def _read(self, prompt: str) -> str:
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

    def _wait(self, prompt: str) -> None:
        self._screen.draw(self._step)
        self._read(prompt)

    def choose(self, view: View) -> Move:
        self.catch_up()
        legal, prompt = view.legal, "Play a card"
        if view.phase is Phase.THROW:
            legal = view.hand
            crib = "your" if view.dealer == OWN_SEAT else f"{self._names[view.dealer]}'s"
            prompt = f"Throw {'two cards' if view.players == 2 else 'a card'} to {crib} crib"
        aside = ""
        while True:
            self._screen.draw(self._step, legal, aside)
            typed = self._read(f"{prompt} (? hint, h help):")
            if typed.lower() in ("h", "help"):
                self.welcome()
            elif typed.lower() in ("?", "hint"):
                aside = _hint(view)
            else:
                try:
                    return read_move(typed, view)
                except Slip as slip:
                    aside = str(slip)


def _hint(view: View) -> str:
    (chances,) = evaluate([view])
    best, *others = (f"{' '.join(move)} ({percent(chance)})" for move, chance in chances.items())
    return f"Hint, by winning chance: {best}, then {', '.join(others[:2])}."
