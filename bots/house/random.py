"""`random` makes any legal move, chosen by the request's `random`."""

from bots.kit import Bot, Card, Discard, Play
from bots.kit.helpers import random_cards
from referee.cribbage.cards import Move
from referee.cribbage.rules import KEPT


class Random(Bot):
    def discard(self, request: Discard) -> Move:
        hand = request.hand
        return random_cards(hand, len(hand) - KEPT, request.random)

    def play(self, request: Play) -> Card:
        return random_cards(request.legal, 1, request.random)[0]
