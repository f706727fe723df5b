"""Decide which drill is due, from the attempts that `drills.json` keeps."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from arena.store.stored import Stored
from bots.kit import parse_request
from referee.cribbage.rules import MAX_TARGET
from referee.cribbage.view import View

_DAY = 24 * 3600
_RESTS = 1, 3, 7, 21, 60  # days, after so many right answers in a row
_BETWEEN_TRIES = 2  # other drills, before one that was got wrong comes back


class DrillPosition(Struct, frozen=True):
    """A position to be drilled, in the suits in which it first came up."""

    request: str
    target: Annotated[int, Meta(ge=1, le=MAX_TARGET)]
    is_own: bool  # whether the player went wrong there in a game

    def __post_init__(self) -> None:
        if len(self.view.legal_moves()) < 2:
            raise ValueError("a drill must have a choice of moves")

    @property
    def view(self) -> View:
        return parse_request(self.request, self.target).view


class Attempt(Struct, frozen=True):
    """One answer to a drill."""

    position: DrillPosition
    right: bool
    time: float  # in seconds since 1970


class DrillsRecord(Stored, kw_only=True, tag="cribbage-drills"):
    FILE = "drills.json"
    MODE = 0o666

    version: int = 1
    attempts: list[Attempt]


def read_attempts(folder: Path) -> list[Attempt]:
    """Read the attempts in one folder. Raises `BadInput` if their file is damaged."""
    return DrillsRecord.read(folder).attempts if DrillsRecord.is_in(folder) else []


def add_attempt(home: Path, attempt: Attempt) -> None:
    home.mkdir(parents=True, exist_ok=True)
    DrillsRecord(attempts=[*read_attempts(home), attempt]).write(home)


def due_again(attempts: Sequence[Attempt], now: float, began: float) -> Iterable[DrillPosition]:
    """List the drills that should come back: those got wrong, and then those that have rested.

    One that was got wrong waits for a few others, unless that was before this practice `began`.
    """
    last: dict[DrillPosition, int] = {}
    streaks: dict[DrillPosition, int] = {}
    ever_wrong = {attempt.position for attempt in attempts if not attempt.right}
    for number, attempt in enumerate(attempts):
        last[attempt.position] = number
        streaks[attempt.position] = streaks.get(attempt.position, 0) + 1 if attempt.right else 0
    for position in sorted(last, key=lambda each: (streaks[each], last[each])):
        when = attempts[last[position]].time
        streak = streaks[position]
        if not streak:
            is_due = when < began or len(attempts) - 1 - last[position] >= _BETWEEN_TRIES
        else:
            rest = _RESTS[min(streak, len(_RESTS)) - 1] * _DAY
            is_due = now - when >= rest and (position.is_own or position in ever_wrong)
        if is_due:
            yield position
