"""What a bot can do wrong. Each kind of fault is an enum of its reasons."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from referee.cribbage.deal import Illegal
from referee.formats.text import printable


class Malformed(Enum):
    WRONG_VERB = auto()
    BAD_FIELD = auto()
    BAD_CARD = auto()
    NO_CARD = auto()
    TOO_MANY_CARDS = auto()
    NO_TOKEN = auto()
    WRONG_TOKEN = auto()
    EXTRA_LINE = auto()
    LONG_LINE = auto()
    NOT_TEXT = auto()
    PAUSE = auto()  # where none is allowed


class Timeout(Enum):
    SILENT = auto()
    NO_NEWLINE = auto()
    NOT_READING = auto()


class Crash(Enum):
    EXITED = auto()
    CLOSED_OUTPUT = auto()
    OVER_MEMORY = auto()
    OVER_PROCESSES = auto()
    OVER_DISK = auto()
    OUT_OF_TURN = auto()  # it has broken free of the sandbox's restraint
    NO_RESTART = auto()
    NEVER_RESTARTS = auto()  # it has failed to start `max_faults` times running


Reason: TypeAlias = Illegal | Malformed | Timeout | Crash
_KINDS = {Illegal: "illegal", Malformed: "malformed", Timeout: "timeout", Crash: "crash"}


@dataclass
class Fault(Exception):
    reason: Reason
    detail: str  # the same in words, for people only
    reply: str | None = None
    stderr: str = ""

    def __str__(self) -> str:
        return self.detail

    @property
    def kind(self) -> str:
        """Return the name that logs and the protocol have for this kind of fault."""
        return _KINDS[type(self.reason)]


class Refused(Exception):
    """The bot declines the rules."""


class Paused(Exception):
    """A bot cannot go on for now, through no fault of its own."""

    def __init__(self, bot: str, reason: str) -> None:
        super().__init__(f"{printable(bot)} has paused: {reason}")
        self.bot = bot
