"""How a roll-out's worlds are laid out in arrays. A set of cards has a bit for each."""

from collections.abc import Iterable

import numpy as np

from referee.cribbage import Card, place

# A seat that is not at the table has no cards, and the viewer has thrown none before the play.
WORLD = np.dtype([("hands", "u8", 4), ("thrown", "u8", 4), ("starter", "u8"), ("extra", "u8")])


def card_set(cards: Iterable[Card]) -> int:
    return sum(1 << place(card) for card in cards)
