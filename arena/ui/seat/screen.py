"""Draw the game as the person sees it, in 80 columns by 24 rows."""

import sys
import time
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from arena.narration.narrator import Moment, Step
from arena.sitting.folder import OWN_SEAT
from arena.ui.terminal.board import BOARD_COLUMNS, board_lines
from arena.ui.terminal.printing import wrapped
from referee.cribbage.cards import Card
from referee.cribbage.rules import Rules

_ROWS = 24
_PAUSE_SECONDS = 0.35
_SIDE_STYLES = ("bold green", "bold magenta", "bold cyan")
_SIGNS = dict(zip("CDHS", "♣♦♥♠", strict=True))


class Screen:
    """Redraws the game on a terminal. Into a pipe or a narrow terminal it writes lines."""

    def __init__(self, rules: Rules, names: Sequence[str]) -> None:
        self._rules = rules
        self._names = names
        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        has_room = self._console.width >= BOARD_COLUMNS
        self._live = sys.stdout.isatty() and has_room and not self._console.is_dumb_terminal
        self._fancy = self._console.encoding.startswith("utf")
        self._news: list[Text] = []

    def add(self, lines: Sequence[str], style: str = "") -> None:
        for each in lines:
            for line in wrapped(each, " ", "   ").splitlines():
                text = Text(line, style)
                self._news.append(text)
                text.highlight_regex(r"\b[A2-9TJQK][CS]\b", "bold")
                text.highlight_regex(r"\b[A2-9TJQK][DH]\b", "bold red")
                if not self._live:
                    print(line)

    def forget(self) -> None:
        self._news.clear()

    def page(self, paragraphs: Iterable[tuple[str, str]]) -> None:
        """Print a page of paragraphs, each beside its heading."""
        if self._live:
            self._console.clear()
        self._console.print(" Cribbage\n", style="bold")
        for heading, text in paragraphs:
            print(wrapped(text, f" {heading:11}" if heading else " "))
        print()

    def pause_briefly(self) -> None:
        """Wait long enough for a card to be seen."""
        if self._live:
            time.sleep(_PAUSE_SECONDS)

    def draw(self, step: Step, legal: Sequence[Card] | None = None, message: str = "") -> None:
        """Draw a step.

        `legal` is given when the person is to choose, and `message` is a hint or an error.
        """
        if not self._live:
            if message:
                print(wrapped(message, " "))
            if legal:
                cards = "  ".join(f"{n}:{card}" for n, card in enumerate(step.hands[OWN_SEAT], 1))
                print(wrapped(f"{self._scores(step).plain.strip()}. Count {step.count}.", " "))
                print(f" You hold {cards}")
            return
        top = [self._scores(step), *self._board(step), *self._middle(step)]
        hand = [] if step.kind in (Moment.HAND, Moment.CRIB) else step.hands[OWN_SEAT]
        numbers = "".join(f"{n:^5}" for n in range(1, len(hand) + 1)) if legal else ""
        bottom = [*self._row("Your hand", hand, legal), Text(" " * 11 + numbers, "dim")]
        bottom = bottom if hand else []
        room = max(_ROWS - 1 - len(top) - len(bottom), 2)
        news = [
            *self._news,
            *(Text(line, "bold cyan") for line in wrapped(message, " ").splitlines()),
        ][-room:]
        self._console.clear()
        self._console.print(*top, *news, *[Text()] * (room - len(news)), *bottom, sep="\n")

    def _scores(self, step: Step) -> Text:
        line = Text(f" Deal {step.deal}")
        sides = self._rules.sides
        for side, score in enumerate(step.scores):
            line.append(f"   {' & '.join(self._names[side::sides])} {score}", _SIDE_STYLES[side])
        return line.append(f"   to {self._rules.target}", "dim")

    def _board(self, step: Step) -> list[Text]:
        rows = []
        labels = [name[:3] for name in self._names[: self._rules.sides]]
        if len(set(labels)) < len(labels):
            labels[1:] = (name[-3:] for name in self._names[1 : self._rules.sides])
        streets = board_lines(labels, step.scores, step.behind, self._rules.target)
        for ruler, *lanes in streets[-2:]:
            rows.append(Text(ruler, "dim"))
            for lane, style in zip(lanes, _SIDE_STYLES, strict=False):
                row = Text(lane[:3], style)
                for mark in lane[3:]:
                    hole = "·" if mark == "." and self._fancy else mark
                    row.append(hole, style if mark in "Oo" else "dim")
                rows.append(Text() + row)
        return rows

    def _middle(self, step: Step) -> list[Text]:
        owner = "yours" if step.dealer == OWN_SEAT else f"{self._names[step.dealer]}'s"
        starter = self._row("Starter", [step.starter])
        if step.kind in (Moment.HAND, Moment.CRIB):
            beside = self._row(f"     {step.kind.title()}", step.cards)
        elif step.starter:
            beside = self._row(f" Count {step.count}", step.pile[-9:])
        else:
            beside = [Text(), Text(f"   The crib is {owner}."), Text()]
        return [left + right for left, right in zip(starter, beside, strict=True)]

    def _row(
        self, label: str, cards: Sequence[Card | None], legal: Sequence[Card] | None = None
    ) -> list[Text]:
        """Draw three lines of boxed cards. One that may not be played is in brackets."""
        top = "╭───╮"
        side = "│"
        bottom = "╰───╯"
        back = "░░░"
        if not self._fancy:
            top = ".---."
            side = "|"
            bottom = "'---'"
            back = "###"
        rows = [Text(" " * 11), Text(f" {label:10}"), Text(" " * 11)]
        for card in cards:
            is_unplayable = bool(legal and card not in legal)
            face = back
            style = "dim"
            if card:
                face = (
                    f"{card[0].replace('T', '10'):>2}{_SIGNS[card[1]] if self._fancy else card[1]}"
                )
                style = ("dim" if is_unplayable else "bold") + (" red" if card[1] in "DH" else "")
            frame = "dim" if is_unplayable else ""
            rows[0].append(" " * 5 if is_unplayable else top, frame)
            rows[1].append("(" if is_unplayable else side, frame).append(face, style)
            rows[1].append(")" if is_unplayable else side, frame)
            rows[2].append(" " * 5 if is_unplayable else bottom, frame)
        return rows
