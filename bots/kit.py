"""Write a bot in Python: subclass `Bot`, write `discard` and `play`, and call `run`.

Cards are strings such as "5H" and "TD".
"""

from bots._bot import Bot
from bots._helpers import mean_show, pegging_points, rank, show_points, unseen_cards, value
from bots._requests import Discard, Play, Request, Result, parse_request
from bots._serve import run
from referee._cards import DECK, Card

__all__ = [
    "DECK",
    "Bot",
    "Card",
    "Discard",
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
