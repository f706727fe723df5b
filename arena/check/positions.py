"""This module puts saved positions to a bot, each as a game of its own."""

from collections.abc import Sequence
from contextlib import closing
from itertools import groupby

import trio
from msgspec.structs import replace

from arena.analysis import Position
from arena.check.asking import ask
from arena.errors import ungrouped
from referee.cribbage import Move
from referee.formats import Fault
from referee.match import BotSpec, MatchSettings
from referee.processes import build, start_once


async def answers_to(
    bot: BotSpec, settings: MatchSettings, positions: Sequence[Position]
) -> list[Move | Fault]:
    """Return the bot's move in each position, or its fault there, or raise `CannotStart`."""
    answers: list[Move | Fault] = []
    await build(bot, settings)
    with ungrouped():
        async with trio.open_nursery() as nursery:
            for rules, alike in groupby(positions, lambda position: position.view.rules):
                left = list(alike)
                while left:  # a process that has had a fault is replaced
                    process = await start_once(nursery, bot, replace(settings, rules=rules))
                    with closing(process):
                        while left:
                            answers += await ask(process, [left.pop(0).request], settings.move_time)
                            if isinstance(answers[-1], Fault):
                                break
    return answers
