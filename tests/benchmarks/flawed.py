"""`champion` with one flaw: `flawed.py rare|endgame|PERCENT`.

`rare` makes the worst move in one decision of 100. `endgame` moves at random once any side needs 25
or fewer. With a number, it moves at random in that share of its decisions.
"""

import sys

from bots.champion import Champion, evaluate
from bots.kit import run


def worst_move_rarely(request):
    if request.random % 100 == 0:
        return list(evaluate([request])[0])[-1]
    return None


def any_move_in_the_endgame(request):
    if request.target - max(request.scores) <= 25:
        moves = request.view.legal_moves()
        return moves[request.random % len(moves)]
    return None


def any_move_at_times(request):
    if request.random % 100 < int(sys.argv[1]):
        moves = request.view.legal_moves()
        return moves[request.random // 100 % len(moves)]
    return None


flaws = {"rare": worst_move_rarely, "endgame": any_move_in_the_endgame}
flaw = flaws.get(sys.argv[1], any_move_at_times)


class Flawed(Champion):
    def batch(self, requests):
        best = super().batch(requests)
        return [flaw(request) or move for request, move in zip(requests, best, strict=True)]


run(Flawed)
