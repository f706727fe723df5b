"""The strongest house bot, with its judgement of any position."""

from collections.abc import Sequence

from bots.champion.board import winning_chance
from bots.champion.judges import this_thread
from bots.kit import Bot, Card, Discard, Play, Request
from bots.kit.requests import Hello
from referee.cribbage.cards import Move
from referee.cribbage.view import View

__all__ = ["Champion", "evaluate", "winning_chance"]


def evaluate(requests: Sequence[Request | View]) -> list[dict[Move, float]]:
    """For each request or view, return the winning chance after each legal move, best first."""
    judge = this_thread.judge
    return [judge.chances(each if isinstance(each, View) else each.view) for each in requests]


class Champion(Bot):
    def _before_ready(self, hello: Hello) -> None:
        this_thread.judge.prepare(hello.players)

    def discard(self, request: Discard) -> Move:
        return this_thread.judge.answer(False, request.line, request.target)

    def play(self, request: Play) -> Card:
        return this_thread.judge.answer(True, request.line, request.target)[0]
