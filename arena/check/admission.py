"""What `arena check` and a league both need before they can try a bot."""

from arena.check.diagnosis import Problem
from arena.check.steps import Checker
from arena.entries import Unusable
from arena.errors import ArenaError
from arena.helper import call_in_process
from referee.match import BotSpec, MatchSettings
from referee.processes import CannotStart, require_sandbox


def need_sandbox(otherwise: str = "") -> None:
    try:
        require_sandbox()
    except CannotStart as error:
        raise ArenaError(f"{error}\n{otherwise}".strip()) from None


def unusable(error: Unusable) -> Problem:
    fix = "Mend what is named above, and hand it in again."
    return Problem(str(error), "The entry cannot be taken in.", fix)


async def _try_out(bot: BotSpec, settings: MatchSettings) -> Problem | None:
    return await Checker(bot, settings).admit()


async def admit(bot: BotSpec, settings: MatchSettings) -> Problem | None:
    """What keeps a bot from playing under these settings. It is tried in another process."""
    return await call_in_process(_try_out, bot, settings)
