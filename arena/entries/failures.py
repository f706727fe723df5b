"""Whose fault it is when an entry cannot be taken in."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.errors import ArenaError, describe
from referee.processes import MACHINE_ERRORS


class Unusable(Exception):
    """The entry itself is at fault. The message says how, and the `fix` what to do."""

    def __init__(self, message: str, fix: str = "Mend that, and hand it in again.") -> None:
        super().__init__(message)
        self.fix = fix


class Setback(ArenaError):
    """This machine or the network has failed, and the entry is not to blame.

    One that is `passing` may be over in a moment. Any other waits for the organiser.
    """

    def __init__(self, message: str, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing


@contextmanager
def assigning_blame() -> Iterator[None]:
    """Turn an error in reading or writing an entry's files into `Unusable` or a `Setback`."""
    try:
        yield
    except (OSError, ValueError, RecursionError) as error:
        if isinstance(error, PermissionError) or getattr(error, "errno", 0) in MACHINE_ERRORS:
            raise Setback(describe(error)) from None
        raise Unusable(f"it cannot be read: {describe(error)}") from None
