"""What `arena check` and a league both need before they can try a bot."""

from arena.check.diagnosis import Problem
from arena.entries import Unusable
from arena.errors import ArenaError
from referee.processes import CannotStart, require_sandbox


def need_sandbox(otherwise: str = "") -> None:
    try:
        require_sandbox()
    except CannotStart as error:
        raise ArenaError(f"{error}\n{otherwise}".strip()) from None


def unusable(error: Unusable) -> Problem:
    fix = "Mend what is named above, and hand it in again."
    return Problem(str(error), "The entry cannot be taken in.", fix)
