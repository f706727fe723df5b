"""Write a bot in Python: subclass `Bot`, write `discard` and `play`, and call `run`.

Cards are strings such as "5H" and "TD".
"""

from bots.kit.bot import Bot, Pause
from bots.kit.helpers import mean_show, pegging_points, show_points
from bots.kit.requests import Discard, Hello, Play, Request, Result, parse_request, unseen_cards
from bots.kit.serve import run
from referee.cribbage.cards import DECK, Card, rank, value

__all__ = [
    "DECK",
    "Bot",
    "Card",
    "Discard",
    "Hello",
    "Pause",
    "Play",
    "Request",
    "Result",
    "mean_show",
    "parse_request",
    "pegging_points",
    "rank",
    "run",
    "show_points",
    "unseen_cards",
    "value",
]
