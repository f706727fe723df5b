"""`greedy` is the fixed yardstick. Its choices must never change."""

from itertools import combinations

from bots.kit import Bot, Discard, Play
from bots.kit.helpers import number_of, pegging_points, set_of
from referee.cribbage.cards import Card, Move
from referee.cribbage.rules import KEPT
from referee.fast import bits


class Greedy(Bot):
    def discard(self, request: Discard) -> Move:
        """Keep the cards with the best mean show. Of equal throws, make the first."""
        names = request.hand
        hand = set_of(names)
        best: Move = ()
        most = -1.0
        for throw in combinations(names, len(names) - KEPT):
            thrown = set_of(throw)
            worth = bits.mean_show(hand ^ thrown, thrown)
            if worth > most:
                best = throw
                most = worth
        return best

    def play(self, request: Play) -> Card:
        """Peg the most points, and of equal cards play the highest."""
        pile = request.pile
        best = ""
        most = -1
        for card in request.legal:
            worth = 100 * pegging_points(pile, card) + bits.rank(number_of(card))
            if worth > most:
                best = card
                most = worth
        return best
