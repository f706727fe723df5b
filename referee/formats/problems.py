"""Describe why a bot cannot play: the symptom, the cause, the fix and the blame."""

from enum import StrEnum

from msgspec import Struct

from referee.formats.text import excerpt


class Blame(StrEnum):
    """Whose fault a problem is."""

    ENTRY = "entry"
    MACHINE = "machine"  # it lasts until the organiser mends it
    TRANSIENT = "transient"  # the machine's or the network's, and it may be over in a moment


class ProblemKind(StrEnum):
    """The only part of a problem that cannot quote a bot's source or output."""

    UNREADABLE = "unreadable"
    MISSING = "missing"
    TOOL = "tool"
    BUILD = "build"
    START = "start"
    LIMIT = "limit"
    REFUSED = "refused"
    CRASH = "crash"
    TIMEOUT = "timeout"
    MALFORMED = "malformed"
    ILLEGAL = "illegal"
    OTHER = "other"


class Problem(Struct, frozen=True, omit_defaults=True):
    """Something that keeps a bot from playing, or that it lacks."""

    cause: str
    fix: str
    seen: str = ""
    kind: ProblemKind = ProblemKind.OTHER
    blame: Blame = Blame.ENTRY
    reply: str | None = None
    stderr: str = ""
    lines: list[str] = []  # the protocol lines that bring it about
    tool: str = ""  # a program that the bot needs and this machine lacks

    @property
    def advice(self) -> str:
        """Return the cause and the fix, as one paragraph."""
        return f"{self.cause} {self.fix}".strip()

    @property
    def report(self) -> str:
        """Return all that is known of it, a part to a line."""
        reply = f"Reply: {excerpt(self.reply, 300)}" if self.reply else ""
        parts = self.seen, reply, self.stderr, f"Cause: {self.cause}", f"Fix: {self.fix}"
        return "\n".join(filter(None, parts))


class ProblemError(Exception):
    """Work on a bot has stopped at a problem."""

    def __init__(self, problem: Problem, message: str | None = None) -> None:
        super().__init__(problem.seen if message is None else message)
        self.problem = problem
