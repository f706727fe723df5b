"""Rated games with made-up costs."""

import random
from pathlib import Path
from types import SimpleNamespace

from msgspec.structs import replace

from arena.analysis.games import BotGame
from arena.analysis.habits import Part
from arena.analysis.judge import Judgement
from arena.analysis.totals import JudgedGame
from referee.cribbage.rules import Rules
from referee.formats.log import new_header
from support import finish, tables

THROW = "discard seat=0 dealer=1 scores={},0 hand=2C,5H,5S,9D,TD,JS"
RULES = Rules(2, 31)
RECORD = finish(tables(RULES, ["x", "champion"], b"k", range(1, 2))[0], random.Random(1)).record()


class Log(SimpleNamespace):
    __hash__ = object.__hash__


def made_up(bot, costs, cards="same", hinted=(), each_alone=False, pegs=0, **fields):
    """Judged games, each of which has throws with these costs at successive stages."""
    games = []
    for number, row in enumerate(costs):
        moves = ("5H", "5S"), ("2C", "9D")
        departures = [
            Judgement(THROW.format(n), 121, *moves, True, 0.5, cost)
            for n, cost in enumerate(row)
            if n not in hinted
        ]
        game = JudgedGame(
            bot=bot,
            number=number + 1,
            departures=[replace(j, counted_cost=j.cost, counted_pegs=pegs) for j in departures],
            decisions={Part.THROWS: len(row)},
            unhinted={Part.THROWS: len(departures)},
            deals=len(row),
            log=bot,
            round=(cards, number // (2 - each_alone) + 1),
            **fields,
        )
        games.append(game)
    return games


def records_of(judged, **fields):
    """A logged game for each of those."""
    logs = {}
    for game in judged:
        header = new_header([game.bot, "champion"], RULES, 0)
        log = logs.setdefault(game.bot, Log(path=Path(game.log), header=header))
        record = replace(RECORD, game=game.number, round=game.round[1], seats=header.bots, **fields)
        yield BotGame(game.bot, log, record)
