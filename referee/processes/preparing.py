"""Every bot is built and greeted before the first game."""

import contextlib
from collections.abc import Sequence

import trio

from referee.formats import printable
from referee.match import Entrant, MatchSettings
from referee.processes.launch import build
from referee.processes.lineup import QUIT_SECONDS, start_bot
from referee.processes.programs import CannotStart
from referee.processes.sandbox import require_sandbox
from referee.processes.system import usable_cores


async def prepare(
    nursery: trio.Nursery, bots: Sequence[Entrant], settings: MatchSettings
) -> str | None:
    """Build and greet every bot. Gives the reasons why some cannot play, if there are any."""
    if settings.sandbox:
        try:
            require_sandbox()
        except CannotStart as error:
            return str(error)
    problems: dict[str, str] = {}
    limit = trio.CapacityLimiter(max(4, usable_cores()))
    folders = {bot.dir: trio.Lock() for bot in bots}
    built: set[tuple[str, ...]] = set()

    async def try_out(bot: Entrant) -> None:
        try:
            async with folders[bot.dir], limit:  # two builds never share a folder
                recipe = (bot.dir, repr(bot.env), *bot.build)
                if recipe not in built:
                    await build(bot, settings.sandbox)
                    built.add(recipe)
            async with limit:
                with contextlib.closing(await start_bot(nursery, bot, settings)) as process:
                    await process.quit(QUIT_SECONDS / 4)
        except CannotStart as error:
            problems[bot.name] = f"{printable(bot.name)} cannot play: {error}"

    async with trio.open_nursery() as trials:
        for bot in bots:
            trials.start_soon(try_out, bot)
    return "\n".join(problems[bot.name] for bot in bots if bot.name in problems) or None
