"""Every bot is built and greeted before the first game."""

import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import closing
from functools import partial

import trio

from referee.formats import printable
from referee.match import BotSpec, MatchSettings
from referee.processes.launch import build
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart
from referee.processes.starting import QUIT_SECONDS, start_bot, start_once
from referee.processes.system import usable_cores

ONE_COPY_ONLY = (
    "A match runs several copies of a bot at once, and this one likely cannot run beside itself:"
    " it starts alone, and not beside a copy. It likely holds a lock,"
    " a file or a port that only one process may have."
)


async def prepare(
    nursery: trio.Nursery, bots: Sequence[BotSpec], settings: MatchSettings
) -> dict[str, str]:
    """Build and greet every bot. Return, by name, why each that failed cannot play."""
    problems: dict[str, str] = {}
    to_retry: list[BotSpec] = []
    limit = trio.CapacityLimiter(usable_cores())
    members = [member for bot in bots for member in bot.members]
    folders = {bot.dir: trio.Lock() for bot in members}
    built: set[tuple[str, ...]] = set()
    unbuildable: dict[str, CannotStart] = {}  # by folder

    async def try_out(bot: BotSpec) -> None:
        try:
            async with folders[bot.dir], limit:  # two builds never share a folder
                recipe = (bot.dir, repr(bot.env), *bot.build)
                if bot.dir in unbuildable and not os.path.isdir(bot.dir):
                    raise unbuildable[bot.dir]  # its copy went with another bot's failed build
                if recipe not in built:
                    try:
                        await build(bot, settings)
                    except CannotStart as error:
                        unbuildable[bot.dir] = error
                        raise
                    built.add(recipe)
            async with limit:
                await _greet_two(partial(start_once, nursery, bot, settings))
        except CannotStart as error:
            if error.fault:
                to_retry.append(bot)
            else:
                problems[bot.name] = str(error)

    async with trio.open_nursery() as trials:
        for bot in members:
            trials.start_soon(try_out, bot)
    for bot in to_retry:  # alone this time, so that no other bot's load can be the cause
        try:
            await _greet_two(partial(start_bot, nursery, bot, settings, proven=False))
        except CannotStart as error:
            problems[bot.name] = str(error)
    return {bot.name: problems[bot.name] for bot in bots if bot.name in problems}


def cannot_play(problems: Mapping[str, str]) -> str:
    return "\n".join(f"{printable(bot)} cannot play: {why}" for bot, why in problems.items())


async def _greet_two(start: Callable[[], Awaitable[BotProcess]]) -> None:
    with closing(await start()) as first:
        try:
            second = await start()
        except CannotStart as error:
            problem = f"a second copy failed while the first ran: {error}\n{ONE_COPY_ONLY}"
            raise CannotStart(problem, fault=error.fault) from None
        with closing(second):
            async with trio.open_nursery() as leavers:
                for process in (first, second):
                    leavers.start_soon(process.quit, QUIT_SECONDS / 4)
