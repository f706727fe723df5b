"""This module puts the same positions to two bots.

They play each other, and each is then asked what it would have done in the other's place.
"""

import math
from collections import deque
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import chain, repeat
from typing import cast

import trio

from arena.analysis.comparison import Answers
from arena.check.asking import ask
from referee.cribbage import Move, match_key
from referee.formats.faults import Fault
from referee.formats.log import GameRecord
from referee.formats.protocol import batch_lines
from referee.match.replay import Decision, Replay
from referee.match.rounds import MatchSpec, round_size
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.lineup import Lineup
from referee.processes.preparing import cannot_play, prepare, start_bot
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart


class PositionAsker:
    """This asks a bot the requests of games that it is not playing."""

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


async def _play(
    nursery: trio.Nursery, bots: Sequence[BotSpec], settings: MatchSettings, games: int, seed: str
) -> list[GameRecord]:
    """Play the bots, and return one game of each round, since the others repeat its cards."""
    rules = settings.rules
    seated = dict(zip("012"[: rules.sides], (*bots, bots[0]), strict=False))
    spec = MatchSpec(rules, list(seated), match_key(seed, []))
    lineup = Lineup(
        nursery, {bot_seat: seated[bot_seat[0]] for bot_seat in spec.bot_seats}, settings
    )
    with closing(lineup):
        await lineup.start()
        records = await lineup.play(spec, spec.games_of(range(1, games + 1)))
        await lineup.quit()
    if lineup.pause:
        raise CannotStart(str(lineup.pause))
    for record in records:
        if (fault := record.fault) and fault.out:
            name = seated[record.seats[fault.seat]].name
            raise CannotStart(f"{name} keeps failing: {fault.detail}. Try `arena check` on it")
    return records[:: round_size(rules.players)]


async def question(
    bots: Sequence[BotSpec], settings: MatchSettings, games: int, seed: str
) -> list[Answers]:
    """Return both bots' moves in the same positions. `CannotStart` comes in an exception group."""
    answers = []
    async with trio.open_nursery() as nursery:
        if problems := await prepare(nursery, bots, settings):
            raise CannotStart(cannot_play(problems))
        seats: list[list[tuple[int, list[Decision]]]] = [[], []]  # by the bot that sat there
        for record in await _play(nursery, bots, settings, games, seed):
            made = [each for each in Replay(settings.rules, record).decisions() if each.move]
            for seat, name in enumerate(record.seats):
                if own := [each for each in made if each.view.seat == seat]:
                    seats[name == "1"].append((record.round, own))
        for mover, played in enumerate(seats):
            with closing(PositionAsker(nursery, bots[1 - mover], settings)) as asker:
                replies = await asker.answer([own for _, own in played])
            for (game, own), moves in zip(played, replies, strict=True):
                for (view, request, move), other in zip(
                    own, chain(moves, repeat(())), strict=False
                ):
                    both = (other, move) if mover else (move, other)
                    answers.append(Answers(game, view, request, both))
    return answers
