"""Put the same few hundred positions to every bot, so that copies can be found."""

from collections.abc import Sequence
from contextlib import closing
from functools import cache
from itertools import count

import trio
from msgspec.structs import replace

from arena.check.asking import PositionAsker
from bots.house import house_bot
from bots.kit import parse_request
from referee.cribbage.cards import Move, in_order
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.match.randoms import Randoms
from referee.match.replay import Decision
from referee.match.rounds import Fixture
from referee.match.settings import BotSpec, MatchSettings
from referee.match.table import Table
from referee.processes.process import BotProcess

UNANSWERED = "-"
_POSITIONS = 300
_SECONDS = 10  # after which a slow bot is asked no more


def _house_moves(name: str, requests: Sequence[str], target: int) -> list[Move]:
    moves = house_bot(name).batch([parse_request(each, target) for each in requests])
    return [(move,) if isinstance(move, str) else in_order(move) for move in moves]


@cache
def _games(rules: Rules) -> list[list[Decision]]:
    """Return the last seat's decisions in games between copies of `greedy`, which never changes."""
    games: list[list[Decision]] = []
    for number in count(1):
        fixture = Fixture(number, number, 0, ["greedy"] * rules.players)
        table = Table(Game(rules, f"moves {number}"), fixture, Randoms(f"moves {number}"))
        games.append([])
        while table.game.winner is None:
            if not (move := table.forced_move()):
                request = table.request()
                (move,) = _house_moves("greedy", [request], rules.target)
                if table.game.turn == rules.players - 1:
                    games[-1].append(Decision(table.game.view(table.game.turn), request, move))
                    if sum(map(len, games)) == _POSITIONS:
                        return list(filter(None, games))
            table.move(move)
    raise AssertionError


def _as_text(game: Sequence[Decision], moves: Sequence[Move]) -> str:
    """Return a character for each position: the place of its move among the legal ones."""
    places = (
        f"{decision.view.legal_moves().index(move):x}" if move else UNANSWERED
        for decision, move in zip(game, moves, strict=False)
    )
    return "".join(places).ljust(len(game), UNANSWERED)


async def moves_of(
    nursery: trio.Nursery, bot: BotSpec, settings: MatchSettings, process: BotProcess
) -> str:
    """Put the positions to a bot's process, and close it. A fault only ends the questions."""
    games = _games(settings.rules)
    with closing(PositionAsker(nursery, bot, replace(settings, max_faults=1), process)) as asker:
        return "".join(map(_as_text, games, await asker.answer(games, _SECONDS)))


def moves_of_house_bot(name: str, rules: Rules) -> str:
    positions = [decision for game in _games(rules) for decision in game]
    return _as_text(
        positions, _house_moves(name, [each.request for each in positions], rules.target)
    )
