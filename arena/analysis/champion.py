"""Ask `champion`, which is loaded only when it is first needed."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from referee.cribbage.cards import Card, Move
from referee.cribbage.rules import left_of
from referee.cribbage.view import View

if TYPE_CHECKING:
    from bots.champion.model import Array
    from bots.champion.rollouts import RollOuts
    from bots.champion.throws import Forecast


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


def roll_out(view: View, moves: Sequence[Move], worlds: int, seed: int, exact: bool) -> "RollOuts":
    from bots.champion.rollouts import roll_out

    return roll_out(view, moves, worlds, seed, exact)


def skunks_after(view: View, roll_outs: "RollOuts") -> "tuple[Array, Array]":
    """Return the seat's chance of a skunk for and against, by move and world."""
    from bots.champion.skunks import skunk_chances

    return skunk_chances(
        view.rules, roll_outs.scores, left_of(view.dealer, view.players), view.seat
    )
