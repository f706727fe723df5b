"""This module puts positions to a bot that is not playing their games."""

from collections.abc import Sequence
from contextlib import closing
from itertools import groupby

import trio
from msgspec.structs import replace

from arena.analysis.positions import Position
from arena.errors import ungrouped
from referee.cribbage import Move, in_order
from referee.formats.faults import Fault
from referee.formats.protocol import as_text
from referee.formats.replies import parse_reply
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.launch import build
from referee.processes.preparing import start_once
from referee.processes.process import BotProcess


async def ask(process: BotProcess, lines: Sequence[str], seconds: float) -> list[Move | Fault]:
    """Send some lines together, and return the move or the fault for each request among them.

    A move need not be legal. After a fault of the process, each request left has that fault.
    """
    requests = [line for line in lines if not line.startswith("result ")]
    replies = await process.exchange(as_text(lines), len(requests), seconds)
    answers = list(map(_move_in, replies.lines, requests))
    if replies.fault:
        answers += [replies.fault] * (len(requests) - len(answers))
    return answers


def _move_in(reply: str, request: str) -> Move | Fault:
    verb, *fields = request.split()
    token = next(field for field in fields if field.startswith("game=")).removeprefix("game=")
    try:
        return in_order(parse_reply(reply, verb, token, needs_token=False))
    except Fault as fault:
        return fault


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
