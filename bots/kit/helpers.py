"""Count points for bots. Cards that no deal could hold together are left to the rule book."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from referee.cribbage.cards import DECK, Card, Move, without
from referee.fast import bits


def _rule_book() -> Any:
    return import_module("referee.cribbage.scoring")  # which few bots ever need


def number_of(name: object) -> int:
    """Return a card's place in `DECK`, or raise `ValueError`."""
    card = bits.card_of(name)
    if card == bits.NO_CARD:
        raise ValueError(f"{name!r} is not a card")
    return card


def set_of(names: Sequence[Card]) -> bits.Cards:
    """Return up to six different cards as a set, or raise `ValueError`."""
    cards = bits.set_of(names, len(names))
    if bits.size_of(cards) != len(names):
        raise ValueError(f"{names!r} is not a hand of different cards")
    return cards


def show_points(hand: Sequence[Card], starter: Card, crib: bool = False) -> int:
    """Return what four cards and a starter score, as a hand or as the `crib`."""
    cards = bits.set_of(hand, 4)
    turned = bits.card_of(starter)
    if not cards or turned == bits.NO_CARD or cards & bits.only(turned):
        return int(_rule_book().show_points(hand, starter, crib))
    return bits.show_points(cards, turned, crib)


def pegging_points(pile: Sequence[Card], card: Card) -> int:
    """Return what `card` pegs on `pile` by fifteens, 31s, pairs and runs, without any go."""
    laid = [0] * 16
    size = 0
    last = bits.card_of(card)
    for name in pile:
        laid[size] = bits.card_of(name)
        if laid[size] == bits.NO_CARD or size == 15:
            last = bits.NO_CARD
            break
        size += 1
    if last == bits.NO_CARD:
        return int(_rule_book().play_points([*pile, card]))
    return bits.points_on(laid, 0, size, last)


def mean_show(kept: Sequence[Card], thrown: Sequence[Card] = ()) -> float:
    """Return the mean show of four cards, over every starter that is neither kept nor thrown."""
    hand = bits.set_of(kept, 4)
    others = bits.set_of(thrown, len(thrown))
    if hand and bits.size_of(hand | others) == 4 + len(thrown):
        return bits.mean_show(hand, others)
    starters = without(DECK, [*kept, *thrown])
    return sum([show_points(tuple(kept), starter) for starter in starters]) / len(starters)


def draw(pool: bits.Cards, size: int, number: int) -> bits.Cards:
    """Return so many of a set's cards, as a request's `random` chooses them."""
    left = pool
    for _ in range(size):
        rest = left
        for _ in range(number % bits.size_of(left)):
            rest &= rest - 1
        number //= bits.size_of(left)
        left ^= rest & -rest
    return pool ^ left


def random_cards(cards: Sequence[Card], size: int, number: int) -> Move:
    """Do as `draw` does, with the cards' names."""
    return bits.names_of(draw(bits.set_of(cards, len(cards)), size, number))
