"""`champion` without one of its parts: `lesser.py search|inference|board`."""

import os
import sys

part = sys.argv[1]
if part == "search":  # which only the plain champion can be made to leave out
    os.environ["ARENA_PLAIN"] = "1"

from bots.champion import Champion, evaluate, judge  # noqa: E402
from bots.champion.search import belief  # noqa: E402
from bots.kit import run  # noqa: E402

judge = sys.modules[judge.__module__]
if part == "search":
    judge.can_search = lambda view: False
elif part == "inference":
    belief.NOISE = 1.0


class Blind(Champion):
    def batch(self, requests):
        views = [judge.at_level_scores(request.view) for request in requests]
        return [next(iter(chances)) for chances in evaluate(views)]


run(Blind if part == "board" else Champion)
