"""Shuffle. BLAKE2 draws each card from a seed, so every machine deals the same."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import count
from typing import Protocol

from referee.cribbage.cards import DECK, Card, in_order
from referee.cribbage.rules import Rules, cut_for_deal


@dataclass(frozen=True)
class DealtCards:
    """What the deck holds for one deal."""

    hands: tuple[tuple[Card, ...], ...]  # each in order
    starter: Card
    extra: Card | None = None  # with three players, the deck's card in the crib


class CardSource(Protocol):
    """Where a game's cards come from: a `Deck`, or a log."""

    def first_dealer(self) -> int: ...
    def deal(self, number: int) -> DealtCards: ...


def match_key(seed: str, bots: Sequence[str]) -> bytes:
    """Return the secret from which a match's cards are drawn.

    The order of the bots does not matter.
    """
    return blake2b(json.dumps([seed, sorted(bots)]).encode(), digest_size=32).digest()


class Deck:
    """The cards of one game, which the mirrored games of a round share."""

    def __init__(self, rules: Rules, key: bytes, round_number: int = 1, pack: int = 0) -> None:
        self._rules = rules
        self._key = key
        self._label = f"{round_number} {pack}"
        self._cache: dict[int, DealtCards] = {}

    def first_dealer(self) -> int:
        cuts = count(1)
        return cut_for_deal(self._rules.players, lambda size: self._draw(f"cut {next(cuts)}", size))

    def deal(self, number: int) -> DealtCards:
        """Deal a hand to each seat, the starter, and with three players a card for the crib."""
        if number not in self._cache:
            players = self._rules.players
            size = self._rules.hand_size
            held = players * size
            cards = self._draw(f"deal {number}", held + (2 if players == 3 else 1))
            hands = tuple(in_order(cards[top : top + size]) for top in range(0, held, size))
            self._cache[number] = DealtCards(hands, *cards[held:])
        return self._cache[number]

    def _draw(self, purpose: str, size: int) -> list[Card]:
        """Draw the top cards of a shuffled deck.

        This uses at most 114 bits of 160, so no bias is measurable.
        """
        label = f"{self._label} {purpose}".encode()
        digest = blake2b(label, key=self._key, person=b"cards", digest_size=20).digest()
        number = int.from_bytes(digest)
        left = list(DECK)
        drawn = []
        for _ in range(size):
            number, pick = divmod(number, len(left))
            drawn.append(left.pop(pick))
        return drawn


def seeded_deck(rules: Rules, seed: int | str | None) -> Deck:
    """Return the deck of a game that is no part of a match."""
    return Deck(rules, match_key(secrets.token_hex(16) if seed is None else str(seed), []))
