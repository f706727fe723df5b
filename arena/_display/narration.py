"""A logged game, told line by line."""

from collections.abc import Iterator, Sequence

from arena._display.board import board_lines
from arena._display.terminal import wrapped
from arena._figures.story import Step
from referee._log import GameRecord
from referee._rules import Rules
from referee._text import excerpt


def seat_names(seats: Sequence[str], length: int = 16) -> list[str]:
    """Short names, with the seat added wherever that is needed to tell two apart."""
    names = [excerpt(name, length) for name in seats]
    return [f"{name}/{seat}" if names.count(name) > 1 else name for seat, name in enumerate(names)]


class Narrator:
    def __init__(self, rules: Rules, record: GameRecord) -> None:
        self._rules, self._record = rules, record
        self._names = seat_names(record.seats)
        self._width = max(map(len, self._names))

    def _line(self, seat: int, text: str) -> str:
        return wrapped(text, f"  {self._names[seat]:{self._width}}  ")

    def _board(self, step: Step) -> Iterator[str]:
        sides = ["0+2", "1+3"] if self._rules.players == 4 else ["0", "1", "2"][: len(step.scores)]
        yield ""
        for street in board_lines(sides, step.scores, step.behind, self._rules.target):
            yield from street
        names = (excerpt(name, 16) for name in self._record.seats)
        scores = (f"{name} {score}" for name, score in zip(names, step.scores, strict=False))
        yield wrapped(", ".join(scores), " " * 6)

    def opening(self) -> str:
        record = self._record
        seats = ", ".join(f"{excerpt(name)} in seat {n}" for n, name in enumerate(record.seats))
        return wrapped(f"Game {record.game}, round {record.round}: {seats}")

    def tell(self, step: Step) -> Iterator[str]:
        cards, seat = " ".join(step.cards), step.seat
        pegs = f"+{step.points} = {step.scores[seat % self._rules.sides]}"
        scored = f"{step.said}  {pegs}" if step.points else ""
        if step.kind == "deal":
            yield f"\nDeal {step.deal}: {self._names[seat]} deals"
            for holder, hand in enumerate(step.hands):
                yield self._line(holder, f"holds  {' '.join(hand)}")
        elif step.kind == "throw":
            yield self._line(seat, f"throws {cards}")
        elif step.kind == "starter":
            yield f"  The starter is {cards}."
            if scored:
                yield self._line(seat, scored)
        elif step.kind == "play":
            yield self._line(seat, f"plays  {cards}  count {step.count:2}  {scored}")
        elif step.kind == "pass":
            yield self._line(seat, "says go")
        elif step.kind in ("go", "last"):
            yield self._line(seat, f"pegs   {scored}")
        elif step.kind == "reset":
            yield "  The count starts again."
        elif step.kind in ("hand", "crib"):
            shows = "shows " if step.kind == "hand" else "crib  "
            yield self._line(seat, f"{shows} {cards} with {step.starter}  {pegs}")
            yield wrapped(step.said, " " * (self._width + 11))
        if step.comment:
            yield wrapped(excerpt(step.comment, 400), " " * (self._width + 11) + "# ")
        if step.kind == "end":
            yield from self._fault()
        if step.kind == "end" or (step.kind == "crib" and self._rules.target not in step.scores):
            yield from self._board(step)
        if step.kind == "end":
            yield "\n" + wrapped(f"{excerpt(self._record.seats[seat])} wins {step.said}.")

    def _fault(self) -> Iterator[str]:
        if fault := self._record.fault:
            yield self._line(fault.seat, f"forfeits: {excerpt(fault.detail or fault.kind, 400)}")
            said = [("request", fault.request), ("reply", fault.reply)]
            said += [("stderr", line) for line in fault.stderr.splitlines()]
            yield from (f"    {what}: {excerpt(text, 1000)}" for what, text in said if text)
