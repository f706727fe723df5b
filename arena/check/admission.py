"""What `arena check` and a league both need before they can try a bot."""

from collections.abc import Sequence

from arena.check.problems import Problem, problem_of
from arena.check.steps import Checker
from arena.entries import Unusable
from arena.errors import ArenaError
from arena.helper import call_in_process
from referee.match import BotSpec, MatchSettings
from referee.processes import CannotStart, Finding, build, require_sandbox


def need_sandbox(otherwise: str = "") -> None:
    try:
        require_sandbox()
    except CannotStart as error:
        raise ArenaError(f"{error}\n{otherwise}".strip()) from None


def unusable(error: Unusable) -> Problem:
    return Problem(str(error), f"It cannot be taken in: {str(error).splitlines()[0]}.", error.fix)


def with_missing_parts(problem: Problem, parts: Sequence[Finding]) -> Problem:
    """The problem of a bot that lacks these parts, which come first."""
    if parts and not problem.ours:
        problem.cause = " ".join([*(part.cause for part in parts), problem.cause])
        own_fix = [problem.fix] if "syntax" in problem.cause.lower() else []
        problem.fix = " ".join([*(part.fix for part in parts), *own_fix])
    return problem


async def _try_out(bot: BotSpec, settings: MatchSettings) -> Problem | None:
    return await Checker(bot, settings).admit()


async def admit(bot: BotSpec, settings: MatchSettings) -> Problem | None:
    """What keeps a built bot from playing under these settings. It is tried in a helper."""
    return await call_in_process(_try_out, bot, settings)


async def build_problem(bot: BotSpec, settings: MatchSettings) -> Problem | None:
    """Build a bot, and give the problem if that fails."""
    try:
        await build(bot, settings.sandbox)
    except CannotStart as error:
        return problem_of(error, building=True)
    return None
