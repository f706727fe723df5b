"""The strongest house bot, and its judgement of any position."""

from collections.abc import Sequence

from bots.champion._judge import weigh as _weigh
from bots.champion._model import trained as _trained
from bots.kit import Bot, Card, Discard, Play, Request

__all__ = ["Champion", "evaluate"]


def evaluate(requests: Sequence[Request]) -> list[dict[tuple[Card, ...], float]]:
    """For each request, the seat's winning chance after each legal move, best first."""
    return [
        dict(sorted(chances.items(), key=lambda item: -item[1]))
        for chances in _weigh(_trained(), requests)
    ]


class Champion(Bot):
    def __init__(self) -> None:
        _trained()  # load before the greeting, off the move clock

    def batch(self, requests: Sequence[Request]) -> list[tuple[Card, ...]]:
        return [next(iter(chances)) for chances in evaluate(requests)]

    def discard(self, request: Discard) -> tuple[Card, ...]:
        return self.batch([request])[0]

    def play(self, request: Play) -> Card:
        return self.batch([request])[0][0]
