"""Rated games with made-up costs."""

import random
from pathlib import Path
from types import SimpleNamespace

from msgspec.structs import replace

from arena.analysis import Part, RatedGame
from arena.analysis.rollout_costs import GameCosts, MoveCost
from referee.cribbage import Rules
from referee.formats import new_header
from support import finish, tables

RULES = Rules(2, 31)
RECORD = finish(tables(RULES, ["x", "champion"], b"k", range(1, 2))[0], random.Random(1)).record()


class Log(SimpleNamespace):
    __hash__ = object.__hash__


def made_up(bot, costs, cards="same", hinted=(), each_alone=False, **fields):
    """Rated games, each of which has these costs at successive stages."""
    header = new_header([bot, "champion"], RULES, 0)
    header.cards = cards
    log = Log(path=Path(bot), header=header)
    games = []
    for number, row in enumerate(costs):
        moves = [MoveCost((n, 0), Part.PLAY, cost, n in hinted) for n, cost in enumerate(row)]
        record = replace(
            RECORD,
            game=number + 1,
            round=number // (2 - each_alone) + 1,
            seats=header.bots,
            **fields,
        )
        games.append(RatedGame(bot, log, record, GameCosts(moves, None, 0, 0, 0)))
    return games
