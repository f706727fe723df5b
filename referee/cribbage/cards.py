"""Cards are two-letter strings, a rank and a suit, as in the protocol."""

from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import TypeAlias

Card: TypeAlias = str
Move: TypeAlias = tuple[Card, ...]  # the cards of a throw, or the one card of a play

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK: tuple[Card, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)

JACK = "J"


class CardError(ValueError):
    """Some text does not name the cards that it should."""


@cache
def rank(card: Card) -> int:
    """Return 1 for an ace, and so on up to 13 for a king."""
    return RANKS.index(card[0]) + 1


@cache
def value(card: Card) -> int:
    """Return what a card counts in adding up: an ace is 1, and the faces are 10."""
    return min(rank(card), 10)


@cache
def suit(card: Card) -> str:
    return card[1]


def total(cards: Iterable[Card]) -> int:
    return sum(map(value, cards))


@cache
def place(card: Card) -> int:
    """Return the index of a card in `DECK`."""
    return DECK.index(card)


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Sort by rank, ace low, and then by suit."""
    return tuple(sorted(cards, key=place))


def without(hand: Iterable[Card], cards: Collection[Card]) -> tuple[Card, ...]:
    return tuple([card for card in hand if card not in cards])


@lru_cache(maxsize=1024)
def parse_card(text: str) -> Card:
    """Read a card in any letter case, with `10` or `T` for a ten."""
    card = text.upper().replace("10", "T")
    if card not in DECK or not text.isascii():
        raise CardError(
            f"{text[:20]!r} is not a card: write a rank from {RANKS} and a suit from {SUITS}"
        )
    return card


def parse_cards(text: str) -> list[Card]:
    """Read different cards, separated by spaces or commas."""
    cards: list[Card] = []
    for word in text.replace(",", " ").split():
        card = parse_card(word)
        if card in cards:
            raise CardError(f"{card} is given twice")
        cards.append(card)
    return cards
