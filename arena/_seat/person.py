"""A person, who answers the referee's requests as a bot process would, but with no clock."""

import select
import sys

from arena._display.terminal import percent
from arena._figures.story import Step
from arena._seat.choosing import Slip, read_move
from arena._seat.commentary import HELP, YOU, describe
from arena._seat.screen import Screen
from bots.champion import evaluate
from bots.kit import Discard, Request, parse_request
from referee._process import Answers
from referee._protocol import Ready
from referee._rules import Rules


class Left(Exception):
    """The person asked to leave."""


class Person:
    ready = Ready()
    stderr = ""

    def __init__(self, rules: Rules, names: list[str], steps: list[Step]) -> None:
        """`steps` grows as the game goes on."""
        self._rules, self._names, self._steps = rules, names, steps
        self._screen = Screen(rules, names)
        self._seen = 0

    def welcome(self) -> None:
        self._screen.page(HELP.format(target=self._rules.target))
        self._read("Press Enter to go on.")

    def catch_up(self) -> None:
        """Show what has happened since the last move, stopping at each show."""
        screen, steps = self._screen, self._steps
        while self._seen < len(steps):
            step = steps[self._seen]
            self._seen += 1
            if step.kind in ("hand", "crib"):
                if steps[self._seen - 2].kind not in ("hand", "crib"):
                    self._wait(steps[self._seen - 2], "Press Enter for the show.")
                screen.forget()
            elif step.kind == "deal":
                screen.forget()
            screen.add(describe(step, self._names), "yellow" if step.points else "")
            if step.kind in ("hand", "crib"):
                self._wait(step, "Press Enter to go on.")
            elif step.kind in ("play", "end"):
                screen.draw(step)
                screen.beat()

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

    def _wait(self, step: Step, prompt: str) -> None:
        self._screen.draw(step)
        self._read(prompt)

    def _hint(self, request: Request) -> str:
        best, *others = (
            f"{' '.join(move)} ({percent(chance)})"
            for move, chance in evaluate([request])[0].items()
        )
        return f"Hint, by winning chance: {best}, then {', '.join(others[:2])}."

    async def exchange(self, text: str, replies: int, seconds: float) -> Answers:
        self.catch_up()
        request = parse_request(text, self._rules.target)
        if isinstance(request, Discard):
            verb, legal = "discard", request.hand
            crib = "your" if request.dealer == YOU else f"{self._names[request.dealer]}'s"
            prompt = f"Throw {'two cards' if request.throw == 2 else 'a card'} to {crib} crib"
        else:
            verb, legal, prompt = "play", request.legal, "Play a card"
        aside = ""
        while True:
            self._screen.draw(self._steps[-1], legal, aside)
            typed = self._read(f"{prompt} (? hint, h help):")
            if typed.lower() in ("h", "help"):
                self.welcome()
            elif typed.lower() in ("?", "hint"):
                aside = self._hint(request)
            else:
                try:
                    return Answers([f"{verb} {' '.join(read_move(typed, request))}"])
                except Slip as slip:
                    aside = str(slip)

    def tell(self, line: str) -> None:
        """A person sees the steps instead."""

    async def flush(self, seconds: float) -> None:
        """Nothing is ever queued."""

    async def quit(self, seconds: float) -> None:
        """There is no process to stop."""

    def close(self) -> None:
        """Nor any pipe to close."""
