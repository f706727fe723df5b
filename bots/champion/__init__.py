"""The strongest house bot, and its judgement of any position."""

from collections.abc import Sequence

from bots.champion.board import winning_chance
from bots.champion.judge import best_moves, judge
from bots.champion.multiplayer.model import trained_multiplayer
from bots.champion.search.weighing import trained_search
from bots.kit import Bot, Card, Discard, Play, Request
from referee.cribbage import Move, View
from referee.fast import COMPILED

__all__ = ["Champion", "evaluate", "winning_chance"]


def evaluate(requests: Sequence[Request | View]) -> list[dict[Move, float]]:
    """For each request or view, the seat's winning chance after each legal move, best first."""
    return judge([each if isinstance(each, View) else each.view for each in requests])


class Champion(Bot):
    def __init__(self) -> None:
        if not COMPILED:  # a whole batch is answered at once, and must fit the clock
            self.tables = 16
        trained_search()  # load before the greeting, off the move clock
        for players in (3, 4):
            trained_multiplayer(players)

    def batch(self, requests: Sequence[Request]) -> list[tuple[Card, ...]]:
        return best_moves([request.view for request in requests])

    def discard(self, request: Discard) -> tuple[Card, ...]:
        return self.batch([request])[0]

    def play(self, request: Play) -> Card:
        return self.batch([request])[0][0]
