"""What a person types, turned into a move or into a reason to ask again."""

from collections.abc import Sequence

from bots.kit import Card, value
from referee.cribbage import CardError, Move, Phase, View, parse_card
from referee.formats import excerpt

_SIGNS = str.maketrans("♣♦♥♠", "CDHS")


class Slip(Exception):
    pass


def _card(word: str, hand: Sequence[Card]) -> Card:
    if word.isascii() and word.isdigit():
        if word not in map(str, range(1, len(hand) + 1)):
            raise Slip(
                f"The cards are numbered 1 to {len(hand)}. By name, add the suit: {hand[0]}."
            )
        return hand[int(word) - 1]
    try:
        card = parse_card(word.translate(_SIGNS))
    except CardError:
        of_rank = [card for card in hand if card[0] == word.upper()]
        if len(of_rank) == 1:
            return of_rank[0]
        raise Slip(
            f"`{excerpt(word, 12)}` is not a card. Type its number, or a name such as {hand[0]}."
        ) from None
    if card not in hand:
        raise Slip(f"You do not hold {card}.")
    return card


def read_move(text: str, view: View) -> Move:
    cards = tuple(_card(word, view.hand) for word in text.replace(",", " ").split())
    if view.phase is Phase.THROW:
        if not len(cards) == len(set(cards)) == view.rules.throw_size:
            two = view.rules.throw_size == 2
            raise Slip("Choose two different cards, such as: 1 2" if two else "Choose one card.")
    elif len(cards) != 1:
        raise Slip("Choose one card.")
    elif cards[0] not in view.legal:
        raise Slip(f"{cards[0]} would make {view.count + value(cards[0])}, and 31 is the limit.")
    return cards
