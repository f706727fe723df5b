"""`greedy` is the fixed yardstick. Its choices must never change."""

from collections.abc import Sequence
from itertools import combinations
from typing import TypeVar

from bots.kit import Bot, Card, Discard, Play, mean_show, pegging_points, rank
from referee.cribbage import Move

_T = TypeVar("_T")


def splits(hand: Sequence[Card]) -> tuple[list[Move], list[Move]]:
    """Return every four cards that may be kept and, in the same order, each one's throw."""
    keeps: list[Move] = list(combinations(hand, 4))
    return keeps[::-1], list(combinations(hand, len(hand) - 4))


def best(options: Sequence[_T], worths: list[float]) -> _T:
    """Return the option that is worth most, and of equal options the first."""
    return options[worths.index(max(worths))]


class Greedy(Bot):
    def discard(self, request: Discard) -> Move:
        keeps, throws = splits(request.hand)
        return best(throws, list(map(mean_show, keeps, throws)))

    def play(self, request: Play) -> Card:
        pile = request.pile
        legal = request.legal
        # The most points, and then the highest rank.
        return best(legal, [100 * pegging_points(pile, card) + rank(card) for card in legal])
