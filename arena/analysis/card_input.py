"""Read cards and scores as a person types them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from referee.cribbage.cards import RANKS, SUITS, Card, CardError

GO = "go"
_WORDS = {"ACE": "A", "JACK": "J", "QUEEN": "Q", "KING": "K", "TEN": "T", "10": "T"}
_WORDS |= {
    f"{suit}{s}": suit[0] for suit in ("CLUB", "DIAMOND", "HEART", "SPADE") for s in ("S", "")
}
_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", 2 * SUITS, "\ufe0e\ufe0f")
_ONE = f"[{RANKS}][{SUITS}]?"


def read_typed(text: str) -> list[str]:
    """Read cards such as "5H" and bare ranks such as "5", or raise `CardError`."""
    found = []
    text = re.sub(r"(?i)\s+of\s+", "", unicodedata.normalize("NFKC", text))
    for word in re.findall(r"[^\s,;+/\[\]()'\"-]+", text):
        plain = re.sub(
            "|".join(_WORDS), lambda name: _WORDS[name[0]], word.upper().translate(_SIGNS)
        )
        plain = plain[::-1] if re.fullmatch(f"[{SUITS}][{RANKS}]", plain) else plain
        if not re.fullmatch(f"({_ONE})+", plain):
            raise CardError(
                f"{word[:20]!r} is not a card: write a rank from {RANKS} and a suit from {SUITS}"
            )
        found += re.findall(_ONE, plain)
    return found


def read_played(text: str) -> list[str]:
    """Read the cards of a play, with `GO` wherever the text has that word."""
    first, *rest = re.split(r"(?i)\bgo\b", text)
    played = read_typed(first)
    for cards in rest:
        played += [GO, *read_typed(cards)]
    return played


def with_suits(typed: Sequence[str], starter: int | None = None) -> list[Card]:
    """Give bare ranks suits that make no flush, and no nobs with the card at `starter`."""
    cards = list(typed)
    for card in cards:
        if len(card) == 2 and cards.count(card) > 1:
            raise CardError(f"{card} is given twice")
    for place in sorted(range(len(cards)), key=lambda place: place != starter):
        if len(cards[place]) == 2:
            continue
        nobs = [f"J{card[1:]}" for card in cards[starter or 0 :][:1] if starter is not None]
        if place == starter:
            nobs = [cards[place] + card[1:] for card in cards if card[0] == "J"]
        free = [cards[place] + suit for suit in SUITS if cards[place] + suit not in cards]
        if not free:
            raise CardError(f"there are only four cards of the rank {cards[place]}")
        suits = Counter(card[1:] for card in cards)
        cards[place] = min(free, key=lambda card: (card in nobs, suits[card[1]]))
    return cards


def read_scores(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,4})(?:\s*(?:[-\u2013\u2014,:/]|to|v)\s*|\s+)(\d{1,4})\s*", text)
    if not found:
        raise ValueError("must be two scores, yours first, such as 98-105")
    return int(found[1]), int(found[2])
