"""Putting kept positions to a bot, each as a game of its own."""

from collections.abc import Sequence
from contextlib import closing
from itertools import groupby

import trio
from msgspec.structs import replace

from arena.analysis import Position
from arena.errors import ungrouped
from referee.cribbage import Move, in_order
from referee.formats import VERBS, Fault, parse_reply
from referee.match import BotSpec, MatchSettings
from referee.processes import BotProcess, build, start_once


async def _answer(process: BotProcess, position: Position, seconds: float) -> Move | Fault:
    replies = await process.exchange(f"{position.request}\n", 1, seconds)
    token = position.request.split()[1].removeprefix("game=")
    try:
        if not replies.fault:
            return in_order(parse_reply(replies.lines[0], VERBS[position.view.phase], token, False))
        return replies.fault
    except Fault as fault:
        return fault


async def answers_to(
    bot: BotSpec, settings: MatchSettings, positions: Sequence[Position]
) -> list[Move | Fault]:
    """The bot's move in each position, or the fault that it had there. Raises `CannotStart`."""
    answers: list[Move | Fault] = []
    await build(bot, settings.sandbox)
    with ungrouped():
        async with trio.open_nursery() as nursery:
            for rules, alike in groupby(positions, lambda position: position.view.rules):
                left = list(alike)
                while left:  # a process that has had a fault is replaced
                    process = await start_once(nursery, bot, replace(settings, rules=rules))
                    with closing(process):
                        while left:
                            answers.append(await _answer(process, left.pop(0), settings.move_time))
                            if isinstance(answers[-1], Fault):
                                break
    return answers
