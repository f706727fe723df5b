"""An information-set Monte Carlo tree search: python -m bots.examples.ismcts

Each try guesses at the hidden cards, and walks down one tree that all the guesses share. So no
move is chosen for a card that the seat cannot see. The tree ends with the deal.
"""

from dataclasses import dataclass, field
from itertools import count
from math import log, sqrt
from time import monotonic

from bots.champion import winning_chance
from bots.kit import Bot, Card, Discard, Play, Request, run
from referee.cribbage import Move, Phase, View
from referee.fast import FastGame

SHARE_OF_CLOCK = 0.25
CURIOSITY = {Phase.THROW: 0.07, Phase.PLAY: 0.03}  # about the spread of one try's gain


@dataclass(slots=True)
class SearchNode:
    """A move, after the moves that lead to it."""

    offered: int = 0  # the tries in which it was legal
    tries: int = 0
    gain: float = 0.0  # in winning chance for the seat that made it, summed over the tries
    replies: dict[Move, "SearchNode"] = field(default_factory=dict)

    def choose(self, moves: list[Move], curiosity: float) -> tuple[Move, "SearchNode"]:
        """Return the reply that most deserves a try: a new one, or else the best by UCB1."""
        best = moves[0]
        most = -1.0
        for move in moves:
            node = self.replies.get(move) or self.replies.setdefault(move, SearchNode())
            node.offered += 1
            if not node.tries:
                return move, node
            promise = node.gain / node.tries + curiosity * sqrt(log(node.offered) / node.tries)
            if promise > most:
                best = move
                most = promise
        return best, self.replies[best]


def chance_after_deal(game: FastGame, view: View, in_deal: bool = True) -> float:
    """Return the searching seat's winning chance, once any rest of the deal is played greedily."""
    if in_deal:
        game.playout("greedy")
    return winning_chance(game.scores, 1 - view.dealer, view.seat, view.rules.target)


def try_once(root: SearchNode, view: View, seed: int) -> None:
    game = FastGame.from_view(view, seed)
    node = root
    path = []
    # The luck of a guess dwarfs the gap between moves, so it is measured and taken away.
    luck = chance_after_deal(game.copy(), view)
    throwing = view.phase is Phase.THROW
    while game.phase is view.phase and (node is root or (node.tries and not throwing)):
        seat = game.turn
        move, node = node.choose(game.legal_moves(), CURIOSITY[view.phase])
        game.apply(move)
        path.append((node, seat))
    gain = chance_after_deal(game, view, throwing or game.phase is Phase.PLAY) - luck
    for node, seat in path:
        node.tries += 1
        node.gain += gain if seat == view.seat else -gain


def search(request: Request) -> Move:
    root = SearchNode()
    view = request.view
    deadline = monotonic() + SHARE_OF_CLOCK * request.move_ms / 1000
    for seed in count(request.random):
        try_once(root, view, seed)
        if monotonic() > deadline:
            break
    return max(root.replies, key=lambda move: root.replies[move].tries)


class TreeSearch(Bot):
    players = (2,)
    tables = 1  # its moves are slow, so a batch would gain it nothing

    def __init__(self) -> None:
        winning_chance((0, 0), dealer=0, seat=0)  # load the table before the clock starts

    def discard(self, request: Discard) -> Move:
        return search(request)

    def play(self, request: Play) -> Card:
        return search(request)[0]


if __name__ == "__main__":
    run(TreeSearch())
