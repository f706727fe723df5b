"""The class that a bot's author subclasses."""

from collections.abc import Sequence

from bots.kit.requests import Discard, Hello, Play, Request, Result
from referee.cribbage.cards import Card


class Pause(Exception):
    """Raise this with a reason when the bot cannot go on for now. The run stops, to be resumed."""


class Bot:
    """One object serves many games at once, so keep anything about a game under `request.game`."""

    tables = 256  # the most games at a time
    players: Sequence[int] = (2, 3, 4)  # it refuses other table sizes
    stateless = False  # whether a move depends on its request alone; if so, none is asked twice
    threads = 1  # how many calls of `discard` and `play` go on at once, for a bot that waits

    def discard(self, request: Discard) -> Sequence[Card]:
        """Return the `request.throw` cards to throw."""
        raise NotImplementedError(f"{type(self).__name__} needs a `discard` method")

    def play(self, request: Play) -> Card:
        """Return one of `request.legal`."""
        raise NotImplementedError(f"{type(self).__name__} needs a `play` method")

    def batch(self, requests: Sequence[Request]) -> Sequence[Card | Sequence[Card]]:
        """Override this in place of those two to answer many games together, in order."""
        return [self.play(r) if isinstance(r, Play) else self.discard(r) for r in requests]

    def result(self, result: Result) -> None:
        """Override this to hear how each deal ended."""

    def _before_ready(self, hello: Hello) -> None:
        """Load what the match needs, before the move clock runs. Only house bots use this."""


def overrides(bot: Bot, method: str) -> bool:
    return getattr(type(bot), method) is not getattr(Bot, method)


def answer_all(bot: Bot, requests: Sequence[Request]) -> Sequence[Card | Sequence[Card]]:
    moves = bot.batch(requests)
    if len(moves) != len(requests):
        raise ValueError(f"`batch` gave {len(moves)} moves for {len(requests)} requests")
    return moves
