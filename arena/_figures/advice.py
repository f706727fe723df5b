"""The fifteen throws from six cards, best first."""

from itertools import combinations

from msgspec import Struct

from bots.champion._judge import throw_figures
from bots.champion._model import trained
from bots.kit import Card, Discard, mean_show, show_points, unseen_cards
from referee._cards import in_order


class Throw(Struct):
    cards: list[Card]
    keep: list[Card]
    hand_least: int
    hand_mean: float
    hand_best: int
    crib_mean: float
    win_chance: float


def rank_throws(cards: list[Card], dealer: bool, scores: tuple[int, int]) -> list[Throw]:
    hand = in_order(cards)
    position = f"seat=0 dealer={int(not dealer)} scores={scores[0]},{scores[1]}"
    request = Discard(f"discard {position} hand={','.join(hand)}")
    (chances,), (cribs,) = throw_figures(trained(), [request])
    throws = []
    for thrown, chance, crib in zip(combinations(hand, 2), chances, cribs, strict=True):
        keep = [card for card in hand if card not in thrown]
        shows = [show_points(keep, starter) for starter in unseen_cards(request)]
        hand_figures = min(shows), mean_show(keep, thrown), max(shows)
        throws.append(Throw(list(thrown), keep, *hand_figures, float(crib), float(chance)))
    return sorted(throws, key=lambda throw: -throw.win_chance)
