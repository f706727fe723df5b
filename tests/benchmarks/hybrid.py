"""Parts of `champion`, with `expert` doing the rest: `hybrid.py [throws] [plays] [board]`."""

import sys

from bots._house.expert import Expert
from bots.champion import Champion
from bots.champion._judge import at_level_scores
from bots.kit import Bot, Play, run


class Hybrid(Bot):
    champion, expert = Champion(), Expert()

    def batch(self, requests):
        if "board" not in sys.argv:
            requests = list(map(at_level_scores, requests))
        ours = [r for r in requests if ("plays" if isinstance(r, Play) else "throws") in sys.argv]
        moves = dict(zip(ours, self.champion.batch(ours), strict=True))
        return [moves.get(request) or self.expert.batch([request])[0] for request in requests]


run(Hybrid)
