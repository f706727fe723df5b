"""Whose fault it is when an entry cannot be taken in."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.errors import ArenaError, describe
from referee.formats.problems import Blame, Problem, ProblemError, ProblemKind
from referee.processes.system import MACHINE_ERRORS


class InvalidEntry(ProblemError):
    """The entry itself is at fault."""

    def __init__(
        self,
        seen: str,
        fix: str = "Mend that, and hand it in again.",
        kind: ProblemKind = ProblemKind.UNREADABLE,
    ) -> None:
        cause = f"It cannot be taken in: {seen.splitlines()[0]}."
        super().__init__(Problem(cause, fix, seen, kind))


class HostError(ProblemError, ArenaError):
    """The machine or the network has failed, and not the entry."""

    def __init__(self, cause: str, transient: bool = False) -> None:
        blame = Blame.TRANSIENT if transient else Blame.MACHINE
        super().__init__(Problem(cause, "", blame=blame), cause)


def problem_of(error: ProblemError | ArenaError | OSError) -> Problem:
    """Return an error's problem. An error that has none is a fault of this machine."""
    return (error if isinstance(error, ProblemError) else HostError(describe(error))).problem


@contextmanager
def classify_os_errors() -> Iterator[None]:
    """Turn an error in reading or writing an entry's files into `InvalidEntry` or `HostError`."""
    try:
        yield
    except (OSError, ValueError, RecursionError) as error:
        if isinstance(error, PermissionError) or getattr(error, "errno", 0) in MACHINE_ERRORS:
            raise HostError(describe(error)) from None
        raise InvalidEntry(f"it cannot be read: {describe(error)}") from None
