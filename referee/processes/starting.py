"""This module starts and greets a bot, and tries again if the machine is busy."""

import msgspec
import trio

from referee.formats import Fault, Refused, Timeout, hello
from referee.match import BotSpec, MatchSettings
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart

QUIT_SECONDS = 1.0
_TRIES = 3
_PAUSE = 0.05  # seconds between tries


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
