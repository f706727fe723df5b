"""This module wraps `champion`, which it loads only when it is first needed."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from referee.cribbage import Card, Move, Phase, View, left_of

if TYPE_CHECKING:
    from bots.champion.model import Array
    from bots.champion.parts import Forecast
    from bots.champion.rollouts import RollOuts

# Champion's own error in the gap between two close moves, from `tests/benchmarks/coach.py`.
_OWN_ERROR = {Phase.THROW: 0.002, Phase.PLAY: 0.006}


def as_good_within(view: View) -> float:
    """Return the winning chance that a move may give away, and still be as good as the best."""
    return _OWN_ERROR[view.phase]


def evaluate(views: Sequence[View]) -> list[dict[Move, float]]:
    """For each view, return the winning chance after each legal move, best first."""
    from bots.champion import evaluate

    return evaluate(views)


def forecasts(view: View, suitless: Collection[Card]) -> dict[Move, "Forecast"]:
    """Return what is expected of each throw."""
    from bots.champion.parts import forecasts

    return forecasts(view, suitless)


def winning_chance(view: View) -> float:
    """Return the seat's chance by the scores alone, before the view's deal is dealt."""
    from bots.champion import winning_chance

    return winning_chance(view.scores, view.dealer, view.seat, view.rules.target)


def roll_out(
    view: View, moves: Sequence[Move], worlds: int, seed: str, tries: int = 140
) -> "RollOuts":
    """Play some moves to the end of the deal, in worlds that get so many `tries` to fit."""
    from bots.champion.rollouts import roll_out

    return roll_out(view, moves, worlds, seed, tries=tries)


def skunks_after(view: View, roll_outs: "RollOuts") -> "tuple[Array, Array]":
    """Return the seat's chance of a skunk for and against, by move and world."""
    from bots.champion.skunks import skunk_chances

    return skunk_chances(
        view.rules, roll_outs.scores, left_of(view.dealer, view.players), view.seat
    )
