"""The fixed yardstick. Its choices must never change."""

from collections.abc import Sequence
from itertools import combinations

from bots.kit import Bot, Card, Discard, Play, mean_show, pegging_points, rank


def splits(hand: Sequence[Card]) -> list[tuple[tuple[Card, ...], tuple[Card, ...]]]:
    """Every (kept, thrown), in the order of the throws."""
    keeps = list(combinations(hand, 4))
    return list(zip(reversed(keeps), combinations(hand, len(hand) - 4), strict=True))


class Greedy(Bot):
    def discard(self, request: Discard) -> tuple[Card, ...]:
        return max(splits(request.hand), key=lambda split: mean_show(*split))[1]

    def play(self, request: Play) -> Card:
        pile = request.pile
        return max(request.legal, key=lambda card: (pegging_points(pile, card), rank(card)))
