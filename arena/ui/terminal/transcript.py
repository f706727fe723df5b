"""Lay out a logged game's steps, line by line."""

from collections.abc import Iterator

from arena.narration.narrator import Moment, Narrator, Step, tell_game
from arena.narration.words import YOU, seat_names
from arena.ui.terminal.board import BOARD_COLUMNS, board_lines
from arena.ui.terminal.printing import width, wrapped, wrapped_lines
from referee.cribbage.rules import Rules
from referee.formats.log import GameRecord
from referee.formats.text import excerpt


class Transcript:
    def __init__(self, rules: Rules, record: GameRecord, seat: int | None = None) -> None:
        """Narrate a game. With a `seat`, tell only what that seat saw."""
        self._rules = rules
        self._record = record
        self._names = seat_names(record.seats)
        self._narrator = Narrator(rules, self._names, seat)
        (self.steps,) = tell_game(rules, record, self._narrator)

    def opening(self) -> str:
        record = self._record
        seats = ", ".join(f"{excerpt(name)} in seat {n}" for n, name in enumerate(record.seats))
        mark = ". A move was taken back, so it is in no standings." if record.taken_back else ""
        return wrapped(f"Game {record.game}, round {record.round}: {seats}{mark}")

    def lines(self, step: Step) -> Iterator[str]:
        if step.kind is Moment.DEAL:
            yield f"\n{step.text}"
            for name, hand in zip(self._names, step.hands, strict=True):
                if any(hand):
                    holds = "hold" if name is YOU else "holds"
                    yield f"  {name} {holds} {' '.join(filter(None, hand))}."
        elif step.kind is Moment.END:
            yield from self._fault()
            yield from self._board(step)
            yield "\n" + wrapped(step.text)
        else:
            score = step.scores[self._rules.side_of(step.seat)]
            pegs = f"  +{step.points}\xa0=\xa0{score}" if step.points else ""
            yield wrapped(step.text + pegs, "  ", " " * 6).replace("\xa0", " ")
        if step.comment:
            yield from wrapped_lines(step.comment, "      # ")
        if step.kind is Moment.CRIB and self._rules.target not in step.scores:
            yield from self._board(step)

    def _board(self, step: Step) -> Iterator[str]:
        sides = ["0+2", "1+3"] if self._rules.players == 4 else ["0", "1", "2"][: len(step.scores)]
        yield ""
        if width() >= BOARD_COLUMNS:
            for street in board_lines(sides, step.scores, step.behind, self._rules.target):
                yield from street
        names = seat_names(self._record.seats[: self._rules.sides])
        scores = (f"{name} {score}" for name, score in zip(names, step.scores, strict=True))
        yield wrapped(", ".join(scores), " " * 6)

    def _fault(self) -> Iterator[str]:
        if (fault := self._record.fault) and self._narrator.sees(fault.seat):
            said = [("request", fault.request), ("reply", fault.reply)]
            said += [("stderr", line) for line in fault.stderr.splitlines()]
            yield from (f"    {what}: {excerpt(text, 1000)}" for what, text in said if text)
