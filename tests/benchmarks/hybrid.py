"""Parts of `champion`, with `expert` doing the rest: `hybrid.py [throws] [plays] [board]`."""

import sys

from bots.champion import Champion
from bots.champion.judge import at_level_scores
from bots.house.expert import Expert
from bots.kit import Bot, Play, run


class Hybrid(Bot):
    champion, expert = Champion(), Expert()

    def batch(self, requests):
        ours = [r for r in requests if ("plays" if isinstance(r, Play) else "throws") in sys.argv]
        views = [r.view if "board" in sys.argv else at_level_scores(r.view) for r in ours]
        moves = dict(zip(ours, self.champion.batch(views), strict=True))
        return [moves.get(request) or self.expert.batch([request])[0] for request in requests]


run(Hybrid)
