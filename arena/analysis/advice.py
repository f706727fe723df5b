"""The moves of a position, best first."""

from msgspec import Struct

from arena.analysis.judge import crib_and_pegging, evaluate
from bots.kit import Card, mean_show, show_points
from referee.cribbage import Move, View, play_points


class Throw(Struct):
    cards: list[Card]
    keep: list[Card]
    hand_least: int
    hand_mean: float
    hand_best: int
    crib_mean: float
    win_chance: float


class Option(Struct):
    cards: Move
    points: int  # that it pegs
    win_chance: float


def rank_moves(view: View) -> list[Option]:
    (chances,) = evaluate([view])
    return [
        Option(move, play_points(view.pile + move) if view.starter else 0, chance)
        for move, chance in chances.items()
    ]


def rank_throws(view: View) -> list[Throw]:
    """The fifteen of a two-player hand."""
    hand = view.hand
    (chances,), parts = evaluate([view]), crib_and_pegging(view)
    throws = []
    for thrown, chance in chances.items():
        crib = parts[thrown][0]
        keep = [card for card in hand if card not in thrown]
        shows = [show_points(keep, starter) for starter in view.unseen]
        hand_figures = min(shows), mean_show(keep, thrown), max(shows)
        throws.append(Throw(list(thrown), keep, *hand_figures, float(crib), float(chance)))
    return sorted(throws, key=lambda throw: -throw.win_chance)
