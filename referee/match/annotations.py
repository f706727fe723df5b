"""Add the comments and numbers on bots' replies to a game's record."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from referee.formats.log import MAX_LOG_LINE, GameRecord, encode, read_deals
from referee.formats.text import shortened

_MOST_DEAL_BYTES = MAX_LOG_LINE * 3 // 4
_MOST_BYTES_A_CHARACTER = 6  # as JSON spells a control


class ReplyNumbers(NamedTuple):
    seat: int
    deal: int
    cards: str  # of its move; empty if it made none
    numbers: dict[str, float]


def add_numbers(record: GameRecord, replies: Sequence[ReplyNumbers]) -> None:
    """Put each reply's numbers with its move, and each seat's totals with the game."""
    deals = read_deals(record)
    totals: list[Counter[str]] = [Counter() for _ in record.seats]
    for seat, number, cards, numbers in replies:
        totals[seat].update(numbers)
        if cards:
            deal = deals[number - 1]
            deal.numbers = (deal.numbers or {}) | {cards: numbers}
    record.deals = msgspec.Raw(encode(deals))
    record.numbers = [dict(total) for total in totals]


def fit_comments(record: GameRecord) -> None:
    """Shorten a game's longest comments, if it would not otherwise fit a line of a log."""
    if len(record.deals) <= _MOST_DEAL_BYTES:
        return
    deals = read_deals(record)
    comments = sum(len(deal.comments or ()) for deal in deals)
    limit = _MOST_DEAL_BYTES // _MOST_BYTES_A_CHARACTER // max(comments, 1)
    for deal in deals:
        if deal.comments:
            deal.comments = {cards: shortened(text, limit) for cards, text in deal.comments.items()}
    record.deals = msgspec.Raw(encode(deals))
