"""`champion` without one of its parts: `lesser.py search|inference|board`."""

import sys

from msgspec.structs import replace

from bots.champion import Champion, evaluate
from bots.champion.judges import this_thread
from bots.kit import run
from referee.cribbage.rules import Rules

part = sys.argv[1]
if part == "search":
    this_thread.judge.search = None
elif part == "inference":
    this_thread.judge.search.belief.noise = 1.0


class Blind(Champion):
    def batch(self, requests):
        views = [request.view for request in requests]
        level = [replace(v, rules=Rules(v.players), scores=(0,) * v.players) for v in views]
        return [next(iter(chances)) for chances in evaluate(level)]


run(Blind if part == "board" else Champion)
