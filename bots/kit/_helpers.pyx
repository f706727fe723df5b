"""This mirrors `helpers.py`. Each function hands whatever is not plain cards to the plain one."""

import referee.cribbage as cribbage
from bots.kit import helpers

from referee.fast cimport scoring

from referee.fast.cards cimport (
    NO_CARD, Card, Cards, card_of, lowest, only, rank, read_cards, set_of, size_of, value,
)
from referee.fast.game cimport pile


def show_points(hand, starter, crib=False):
    """What four cards and a starter score, as a hand or as the `crib`."""
    cdef Cards cards = set_of(hand, 4)
    cdef Card turned = card_of(starter)
    if not cards or turned == NO_CARD or cards & only(turned):
        return cribbage.show_points(hand, starter, crib)
    return scoring.show_points(cards, turned, crib)


def pegging_points(pile, card):
    """What `card` pegs on `pile` by fifteens, 31s, pairs and runs, without any go."""
    cdef Card[16] cards
    cdef int size = read_cards(pile, cards, 15), count = 0
    if size < 0 or card_of(card) == NO_CARD:
        return helpers.pegging_points(pile, card)
    cards[size] = card_of(card)
    for index in range(size + 1):
        count += value(cards[index])
    return scoring.play_points(cards, size + 1, count)


def mean_show(kept, thrown=()):
    """The mean show of four cards, over every starter that is neither kept nor thrown."""
    cdef Cards hand = set_of(kept, 4)
    cdef int size = len(thrown)
    cdef Cards others = set_of(thrown, size) if size else 0
    if not hand or size_of(hand | others) != 4 + size:
        return helpers.mean_show(kept, thrown)
    return scoring.mean_show(hand, others)


def rank_points(cards):
    """The fifteens, pairs and runs of five cards."""
    cdef Card[5] given
    cdef Cards five = 0, free
    if read_cards(cards, given, 5) != 5:
        return cribbage.rank_points(cards)
    for index in range(5):  # suits do not matter, so a card may be given twice
        free = ~five & <Cards> 15 << 4 * rank(given[index])
        if not free:
            return cribbage.rank_points(cards)
        five |= only(lowest(free))
    return scoring.rank_points(five)
