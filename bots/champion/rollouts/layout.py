"""This module lays out roll-outs' cards in arrays.

A set of cards is a number with a bit for each.
"""

from collections.abc import Iterable

import numpy as np

from referee.cribbage import DECK, Card, DealtCards, Move

NO_CARD = 255
# A seat that is not at the table has no cards, and the viewer has thrown none before the play.
WORLD = np.dtype([("hands", "u8", 4), ("thrown", "u8", 4), ("starter", "u8"), ("extra", "u8")])
ENDING = np.dtype([("scores", "i2", 4), ("pegged", "u1", 4), ("plays", "u1", 16)])
# A deal of self-play, and a choice in it, as `compiled_player.pyx` and `champion.h` describe them.
EXERCISE = np.dtype(
    [("world", WORLD), ("scores", "i2", 4), ("simple", "i8"), ("noise", "f4", (16, 4))]
)
_LESSON = [
    ("moves", "u8", 4),
    ("size", "i4"),
    ("scale", "f4"),
    ("base", "f4", 4),
    ("estimates", "f4", 4),
    ("position", "f4", 196),
    ("options", "f4", (4, 92)),
    ("turns", "i2", (3, 3, 4)),
    ("floor", "i2", 3),
    ("unseen", "i2", 13),
]
PRACTISED = np.dtype([*_LESSON, ("held", "u8", 3), ("scores", "i2", (4, 4)), ("seat", "i8")])

_BITS = {card: 1 << place for place, card in enumerate(DECK)}


def card_set(cards: Iterable[Card]) -> int:
    return sum(_BITS[card] for card in cards)


def cards_of(bits: int) -> Move:
    """Return the cards of a set, in order."""
    return tuple(card for card, bit in _BITS.items() if int(bits) & bit)


def dealt_in(world: np.void) -> DealtCards:
    """Return a world's cards, as the rule book deals them."""
    hands = tuple(cards_of(hand) for hand in world["hands"] if hand)
    return DealtCards(hands, *cards_of(world["starter"]), *cards_of(world["extra"]))
