"""`champion` without one of its parts: `lesser.py search|inference|board`."""

import sys
from importlib import import_module

from bots.champion import Champion
from bots.champion.search import weighing
from bots.kit import run

judge, part = import_module("bots.champion.judge"), sys.argv[1]
if part == "search":
    judge.can_search = lambda view: False
elif part == "inference":
    weighing._SETTINGS["doubt"] = 1.0


class Blind(Champion):
    def batch(self, requests):
        return judge.best_moves([judge.at_level_scores(request.view) for request in requests])


run(Blind if part == "board" else Champion)
