"""This module counts points for bots, by the referee's own scoring."""

from collections.abc import Sequence
from functools import cache

from referee.cribbage import RANKS, Card, play_points, rank_points


def pegging_points(pile: Sequence[Card], card: Card) -> int:
    """Return what `card` pegs on `pile` by fifteens, 31s, pairs and runs, without any go."""
    return play_points([*pile, card])


@cache
def _by_starter(ranks: str) -> tuple[dict[str, int], int]:
    """Return four ranks' fifteens, pairs and runs by starter, and their sum over all 48."""
    hand = [each + "C" for each in ranks]
    points = {starter: rank_points([*hand, starter + "C"]) for starter in RANKS}
    return points, sum((4 - ranks.count(starter)) * points[starter] for starter in RANKS)


def mean_show(kept: Sequence[Card], thrown: Sequence[Card] = ()) -> float:
    """Return the mean show of four cards, over every starter that is neither kept nor thrown."""
    (a, a_suit), (b, b_suit), (c, c_suit), (d, d_suit) = kept  # type: ignore[str-unpack]
    ranks = a + b + c + d
    points, total = _by_starter(ranks)
    starters = 48 - len(thrown)
    for card in thrown:
        total -= points[card[0]]
    # A flush, and a jack, each gain a point from every starter of their suit.
    flush = a_suit == b_suit == c_suit == d_suit
    if flush or "J" in ranks:
        seen = "".join([*kept, *thrown])
        if flush:
            total += 4 * starters + 13 - seen.count(a_suit)
        for card in kept:
            if card[0] == "J":
                total += 13 - seen.count(card[1])
    return total / starters
