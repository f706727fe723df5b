"""Cards are two-letter strings, a rank and a suit, just as the protocol spells them."""

from collections.abc import Iterable
from typing import TypeAlias

Card: TypeAlias = str

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK: tuple[Card, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)

ORDER = {card: index for index, card in enumerate(DECK)}
_PLACE = ORDER.__getitem__
RANK = {card: RANKS.index(card[0]) + 1 for card in DECK}
VALUE = {card: min(RANK[card], 10) for card in DECK}


class CardError(ValueError):
    """Text that does not name the cards it should."""


def in_order(cards: Iterable[Card]) -> list[Card]:
    """Sort by rank, ace low, and then by suit."""
    return sorted(cards, key=_PLACE)


def parse_card(text: str) -> Card:
    """Read a card in any letter case, with `10` or `T` for a ten."""
    card = text.upper().replace("10", "T")
    if card not in ORDER or not text.isascii():
        raise CardError(
            f"{text[:20]!r} is not a card: write a rank from {RANKS} and a suit from {SUITS}"
        )
    return card


def parse_cards(text: str) -> list[Card]:
    """Read different cards, parted by spaces or commas."""
    cards: list[Card] = []
    for word in text.replace(",", " ").split():
        card = parse_card(word)
        if card in cards:
            raise CardError(f"{card} is given twice")
        cards.append(card)
    return cards
