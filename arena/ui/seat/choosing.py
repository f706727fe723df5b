"""Parse what a person types into a move or a count."""

import re
from collections.abc import Iterator, Sequence

from arena.analysis.card_input import read_typed
from bots.kit import Card, value
from referee.cribbage.cards import CardError, Move
from referee.cribbage.view import Phase, View
from referee.formats.text import excerpt


class InvalidInput(Exception):
    """What the person typed is no answer. The message says what to type instead."""


def _cards(text: str, hand: Sequence[Card]) -> Iterator[Card]:
    """Yield the cards named.

    A digit up to 6 is a place in the hand, and a bare rank is any such card.
    """
    left = list(hand)
    for word in re.sub(r"(?i)\s+of\s+", "", text).replace(",", " ").split():
        if word in map(str, range(1, len(hand) + 1)):
            yield hand[int(word) - 1]
            continue
        try:
            named = read_typed(word)
        except CardError:
            named = [""]
        for name in named:
            matching = (card for card in (*left, *hand) if name and card.startswith(name))
            if found := next(matching, None):
                left = [card for card in left if card != found]
                yield found
            elif word.isdigit():
                raise InvalidInput(
                    f"The cards are numbered 1 to {len(hand)}. By name, type one such as {hand[0]}."
                )
            elif name:
                raise InvalidInput(f"You do not hold {name}.")
            else:
                raise InvalidInput(
                    f"`{excerpt(word, 12)}` is not a card."
                    f" Type its number, or a name such as {hand[0]}."
                )


def read_move(text: str, view: View) -> Move:
    cards = tuple(_cards(text, view.hand))
    if view.phase is Phase.THROW:
        if not len(cards) == len(set(cards)) == view.rules.throw_size:
            two = view.rules.throw_size == 2
            raise InvalidInput(
                "Choose two different cards, such as: 1 2" if two else "Choose one card."
            )
    elif len(cards) != 1:
        raise InvalidInput("Choose one card.")
    elif cards[0] not in view.legal:
        raise InvalidInput(
            f"{cards[0]} would make {view.count + value(cards[0])}, and 31 is the limit."
        )
    return cards


def read_count(text: str) -> int:
    """Parse a number, or the parts of one, such as 4+2+3."""
    if not re.fullmatch(r"\d{1,2}([ +,]+\d{1,2})*", text, re.ASCII):
        raise InvalidInput("Type the points as a number, or in parts such as 4+2+3. Nothing is 0.")
    return sum(map(int, re.findall(r"\d+", text)))
