"""Start and greet bots, and try each one before the first game."""

import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import closing
from functools import partial

import msgspec
import trio

from referee.formats.faults import Fault, Refused, Timeout
from referee.formats.protocol import hello
from referee.formats.text import printable
from referee.match.settings import BotSpec, MatchSettings, ResourceLimits
from referee.processes.launch import build
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart
from referee.processes.system import usable_cores

ONE_COPY_ONLY = (
    "A match runs several copies of a bot at once, and this one likely cannot run beside itself:"
    " it starts alone, and not beside a copy. It likely holds a lock,"
    " a file or a port that only one process may have."
)
QUIT_SECONDS = 1.0
_TRIES = 3
_PAUSE = 0.05  # seconds between tries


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

    async def build_and_greet(bot: BotSpec) -> None:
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
                if not bot.has_files:  # which is known to run beside itself
                    process = await start_once(nursery, bot, settings)
                    process.close()
                else:
                    await _greet_two(partial(start_once, nursery, bot, settings))
        except CannotStart as error:
            if error.fault:
                to_retry.append(bot)
            else:
                problems[bot.name] = str(error)

    async with trio.open_nursery() as trials:
        for bot in members:
            if bot.kind != "house" or bot.env or bot.limits != ResourceLimits():  # or it is sound
                trials.start_soon(build_and_greet, bot)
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
            async with trio.open_nursery() as quitting:
                for process in (first, second):
                    quitting.start_soon(process.quit, QUIT_SECONDS / 4)


async def start_once(
    nursery: trio.Nursery, bot: BotSpec, settings: MatchSettings, wire: str | None = None
) -> BotProcess:
    """Return a greeted process, or raise `CannotStart`.

    `wire` is the path of a transcript to keep.
    """
    process = BotProcess(nursery, bot, settings, wire)
    try:
        await process.greet(hello(settings.rules, settings.move_ms), settings.start_time)
    except (Fault, Refused) as problem:
        raise process.cannot_start(problem) from None
    except BaseException:
        process.close()
        raise
    return process


async def start_bot(
    nursery: trio.Nursery,
    bot: BotSpec,
    settings: MatchSettings,
    wire: str | None = None,
    *,
    proven: bool = True,
) -> BotProcess:
    """Start a bot as `start_once` does, but retry a failed greeting.

    A bot that has `proven` that it can start in time gets twice as long after each time-out,
    because the likely cause is our own load. Any other has no second chance at the clock.
    """
    for _ in range(_TRIES - 1):
        try:
            return await start_once(nursery, bot, settings, wire)
        except CannotStart as error:
            late = error.fault is not None and isinstance(error.fault.reason, Timeout)
            if not error.fault or (late and not proven):
                raise
            if late:
                settings = msgspec.structs.replace(settings, start_time=2 * settings.start_time)
        await trio.sleep(_PAUSE)
    return await start_once(nursery, bot, settings, wire)
