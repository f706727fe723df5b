"""This package is the strongest house bot, with its judgement of any position."""

from collections.abc import Sequence

from bots.champion.board import winning_chance
from bots.champion.compiled import compiled_champion
from bots.champion.judge import best_moves, judge
from bots.champion.multiplayer.model import trained_multiplayer
from bots.champion.search.habits import trained_habits
from bots.kit import Bot, Card, Discard, Play, Request
from bots.kit.requests import Hello
from referee.cribbage import Move, View

__all__ = ["Champion", "evaluate", "winning_chance"]


def evaluate(requests: Sequence[Request | View]) -> list[dict[Move, float]]:
    """For each request or view, return the winning chance after each legal move, best first."""
    views = [each if isinstance(each, View) else each.view for each in requests]
    if compiled := compiled_champion():
        judged = zip(views, compiled.judge(tuple(views)), strict=True)
        return [chances or judge([view])[0] for view, chances in judged]
    return judge(views)


class Champion(Bot):
    def __init__(self) -> None:
        self._compiled = compiled_champion()
        if not self._compiled:  # a whole batch is answered at once, and must fit the clock
            self.tables = 16

    def _before_ready(self, hello: Hello) -> None:
        trained_habits()
        if hello.players > 2:
            trained_multiplayer(hello.players)

    def batch(self, requests: Sequence[Request]) -> list[tuple[Card, ...]]:
        if not (compiled := self._compiled):
            return best_moves([request.view for request in requests])
        return [
            compiled.answer(type(request) is Play, request.line, request.target)
            or compiled.best_move(request.view)
            or best_moves([request.view])[0]
            for request in requests
        ]

    def discard(self, request: Discard) -> tuple[Card, ...]:
        return self.batch([request])[0]

    def play(self, request: Play) -> Card:
        return self.batch([request])[0][0]
