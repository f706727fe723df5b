"""`champion` without one of its parts: `lesser.py search|inference|board`."""

import sys

from msgspec.structs import replace

from bots.champion import Champion, evaluate
from bots.champion.judges import own_judge
from bots.kit import run
from referee.cribbage import Rules

part = sys.argv[1]
if part == "search":
    own_judge().search = None
elif part == "inference":
    own_judge().search.belief.noise = 1.0


class Blind(Champion):
    def batch(self, requests):
        views = [request.view for request in requests]
        level = [replace(v, rules=Rules(v.players), scores=(0,) * v.players) for v in views]
        return [next(iter(chances)) for chances in evaluate(level)]


run(Blind if part == "board" else Champion)
