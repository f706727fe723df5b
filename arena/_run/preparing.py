"""Every bot is built and greeted before the first game."""

import contextlib

import trio

from arena._run.work import Preparation
from referee._entrant import CannotStart, Entrant
from referee._launch import build
from referee._lineup import QUIT_SECONDS, start_bot
from referee._sandbox import require_sandbox
from referee._system import usable_cores
from referee._text import printable


async def prepare(nursery: trio.Nursery, order: Preparation) -> str | None:
    """Build and greet every bot. Gives the reasons why some cannot play, if there are any."""
    if order.terms.hidden is not None:
        try:
            require_sandbox()
        except CannotStart as error:
            return str(error)
    problems: dict[str, str] = {}
    limit = trio.CapacityLimiter(max(4, usable_cores()))
    folders = {bot.dir: trio.Lock() for bot in order.bots}
    built: set[tuple[str, ...]] = set()

    async def try_out(bot: Entrant) -> None:
        try:
            async with folders[bot.dir], limit:  # two builds never share a folder
                recipe = (bot.dir, repr(bot.env), *bot.build)
                if recipe not in built:
                    await build(bot, order.terms.hidden)
                    built.add(recipe)
            async with limit:
                with contextlib.closing(await start_bot(nursery, bot, order.terms)) as process:
                    await process.quit(QUIT_SECONDS / 4)
        except CannotStart as error:
            problems[bot.name] = f"{printable(bot.name)} cannot play: {error}"

    async with trio.open_nursery() as trials:
        for bot in order.bots:
            trials.start_soon(try_out, bot)
    return "\n".join(problems[bot.name] for bot in order.bots if bot.name in problems) or None
