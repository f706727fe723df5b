"""Put the same positions to two bots.

They play each other, and each is then asked what it would have done in the other's place.
"""

from collections.abc import Sequence
from contextlib import closing
from itertools import chain, repeat

import trio

from arena.analysis.comparison import Answers
from arena.check.asking import PositionAsker
from referee.cribbage.deck import match_key
from referee.formats.log import GameRecord
from referee.match.replay import Decision, Replay
from referee.match.rounds import MatchSpec, round_size
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.lineup import Lineup
from referee.processes.preparing import cannot_play, prepare
from referee.processes.programs import CannotStart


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
