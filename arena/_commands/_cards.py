"""Cards given on the command line."""

from collections.abc import Sequence

from arena._errors import BadInput
from referee._cards import Card, CardError, parse_cards


def given_cards(words: Sequence[str], number: int, wanted: str) -> list[Card]:
    try:
        cards = parse_cards(" ".join(words))
    except CardError as error:
        raise BadInput(str(error)) from None
    if len(cards) != number:
        raise BadInput(f"give {number} cards ({wanted}), not {len(cards)}")
    return cards
