"""The engine's functions on numbered cards. `bits.pxd` gives compiled modules the same in C.

A card is its place in `DECK`, and a set of cards has a bit for each. Call these by the module's
name, as in `bits.lowest(hand)`, since only then can Cython put the C functions in their place.
"""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

from referee.cribbage import scoring
from referee.cribbage.cards import DECK, JACK, RANKS, Card, Move
from referee.cribbage.rules import MAX_COUNT

Cards: TypeAlias = int

NO_CARD = 255
GO = 52  # with RESET, an event of the play that is no card
RESET = 53
_PLACES: dict[object, int] = {card: place for place, card in enumerate(DECK)}


def only(card: int) -> Cards:
    return 1 << card


def lowest(cards: Cards) -> int:
    return (cards & -cards).bit_length() - 1


def size_of(cards: Cards) -> int:
    return cards.bit_count()


def list_cards(cards: Cards, row: list[int]) -> int:
    """Write a set's cards in order at the start of a row, and return how many there are."""
    size = size_of(cards)
    for place in range(size):
        row[place] = lowest(cards)
        cards &= cards - 1
    return size


def rank(card: int) -> int:
    """Return 0 for an ace, and so on up to 12 for a king."""
    return card // 4


def value(card: int) -> int:
    return min(card // 4 + 1, 10)


def of_rank(rank: int) -> Cards:
    return 15 << 4 * rank


def of_suit(card: int) -> Cards:
    """Return all thirteen cards of this card's suit."""
    return 0x1111111111111 << card % 4


def ranks_that_fit(count: int) -> int:
    """Return how many ranks, from the ace up, may be played on a count."""
    return 13 if count + 10 <= MAX_COUNT else MAX_COUNT - count


def playable(hand: Cards, count: int) -> Cards:
    return hand & (only(4 * ranks_that_fit(count)) - 1)


def card_of(name: object) -> int:
    """Return a card's number, or `NO_CARD` unless it is spelt as in `DECK`."""
    return _PLACES.get(name, NO_CARD) if isinstance(name, str) else NO_CARD


def is_ascii(text: str) -> bool:
    return text.isascii()


def letters(text: str) -> bytes:
    """Return the letters of an ASCII text. Compiled, they last only as long as it does."""
    return text.encode()


def card_at(letters: bytes, start: int) -> int:
    """Return `card_of` two letters."""
    return card_of(letters[start : start + 2].decode())


def set_of(names: object, size: int) -> Cards:
    """Return no cards unless this is a list or a tuple of so many different ones, up to six."""
    if not isinstance(names, list | tuple) or len(names) != size or size > 6:
        return 0
    cards = set(map(card_of, names)) - {NO_CARD}
    return sum(map(only, cards)) if len(cards) == size else 0


def name_of(card: int) -> Card:
    return DECK[card]


def names_of(cards: Cards) -> Move:
    names = []
    while cards:
        names.append(DECK[lowest(cards)])
        cards &= cards - 1
    return tuple(names)


def names_in(row: Sequence[int], first: int, end: int) -> Move:
    return tuple([DECK[card] for card in row[first:end]])


def points_on(plays: Sequence[int], first: int, end: int, card: int) -> int:
    """Return what a card pegs on the pile `plays[first:end]`, which has at most 15 cards."""
    return scoring.play_points((*names_in(plays, first, end), DECK[card]))


def rank_points(five: Cards) -> int:
    return scoring.rank_points(names_of(five))


def suit_points(hand: Cards, suit: int) -> int:
    """Return a hand's points for a flush and for nobs, with a starter of this suit."""
    kept = names_of(hand)
    ace = DECK[suit]
    return scoring.show_points(kept, ace) - scoring.rank_points([*kept, ace])


def show_points(hand: Cards, starter: int, crib: bool) -> int:
    return scoring.show_points(names_of(hand), DECK[starter], crib)


def mean_show(hand: Cards, thrown: Cards) -> float:
    """Return the mean show of four cards, over every starter that is neither kept nor thrown."""
    kept = names_of(hand)
    ranks = "".join(kept)[::2]
    starters = (only(len(DECK)) - 1) ^ hand ^ thrown
    by_rank, total = _rank_points_by_starter(ranks)
    total -= sum(by_rank[card[0]] for card in names_of(thrown))
    if JACK in ranks or not hand & ~of_suit(lowest(hand)):
        for suit in range(4):
            total += suit_points(hand, suit) * size_of(starters & of_suit(suit))
    return total / size_of(starters)


@cache
def _rank_points_by_starter(ranks: str) -> tuple[dict[str, int], int]:
    """Return four ranks' fifteens, pairs and runs by starter, and their sum over all 48."""
    hand = [each + "C" for each in ranks]
    points = {starter: scoring.rank_points([*hand, starter + "C"]) for starter in RANKS}
    return points, sum((4 - ranks.count(starter)) * points[starter] for starter in RANKS)
