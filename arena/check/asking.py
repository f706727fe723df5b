"""Put positions to a bot that is not playing their games."""

import math
from collections import deque
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from typing import cast

import trio
from msgspec.structs import replace

from arena.analysis.positions import SetPosition
from arena.errors import ungrouped
from referee.cribbage.cards import Move, in_order
from referee.formats.faults import Fault
from referee.formats.protocol import as_text, batch_lines
from referee.formats.replies import parse_reply
from referee.match.replay import Decision
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.launch import build
from referee.processes.preparing import start_bot, start_once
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
    bot: BotSpec, settings: MatchSettings, positions: Sequence[SetPosition]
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


class PositionAsker:
    """Asks a bot the requests of games that it is not playing."""

    def __init__(
        self,
        nursery: trio.Nursery,
        bot: BotSpec,
        settings: MatchSettings,
        process: BotProcess | None = None,
    ) -> None:
        """Prepare to ask `bot`, starting with this `process` if there is one."""
        self._start = partial(start_bot, nursery, bot, settings)
        self._settings = settings
        self._failures = 0
        self._process = process

    async def answer(
        self, seats: list[list[Decision]], seconds: float = math.inf
    ) -> list[list[Move]]:
        """Ask each seat's decisions in order, for at most so many seconds, and return the moves."""
        deadline = trio.current_time() + seconds
        moves: list[list[Move]] = [[] for _ in seats]
        going = deque(range(len(seats)))
        most_failures = self._settings.max_faults
        while going and self._failures < most_failures and trio.current_time() < deadline:
            self._process = process = self._process or await self._start()
            size = min(process.ready.tables, self._settings.tables, len(going))
            games = [going.popleft() for _ in range(size)]
            asked = [seats[game][len(moves[game])] for game in games]
            lines = batch_lines([each.request for each in asked])
            answers = await ask(process, lines, self._settings.move_time)
            for game, decision, answer in zip(games, asked, answers, strict=True):
                is_legal = not isinstance(answer, Fault) and answer in decision.view.legal_moves()
                moves[game].append(cast(Move, answer) if is_legal else ())
            failed = any(isinstance(each, Fault) for each in answers)
            self._failures = self._failures + 1 if failed else 0
            if failed:  # what the process knew of these games goes with it
                self.close()
            else:
                going.extendleft(g for g in reversed(games) if len(moves[g]) < len(seats[g]))
        return moves

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None
