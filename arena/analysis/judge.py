"""What is asked of `champion`. It is loaded at the first question, so a run never pays for it."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from referee.cribbage import Card, Move, View

if TYPE_CHECKING:
    from bots.champion.parts import Forecast
    from bots.champion.rollouts import RollOuts

AS_GOOD = 0.002  # a move that gives away less winning chance than this is as good as the best


def evaluate(views: Sequence[View]) -> list[dict[Move, float]]:
    """For each view, the winning chance after each legal move, best first."""
    from bots.champion import evaluate

    return evaluate(views)


def at_level_scores(view: View) -> View:
    """The same cards, as if in the first deal of a game."""
    from bots.champion.judge import at_level_scores

    return at_level_scores(view)


def forecasts(view: View, suitless: Collection[Card]) -> dict[Move, "Forecast"]:
    """What is expected of each throw."""
    from bots.champion.parts import forecasts

    return forecasts(view, suitless)


def winning_chance(view: View) -> float:
    """The seat's chance by the scores alone, before the view's deal is dealt."""
    from bots.champion import winning_chance

    return winning_chance(view.scores, view.dealer, view.seat, view.rules.target)


def roll_out(view: View, moves: Sequence[Move], worlds: int, seed: str) -> "RollOuts":
    """Play some moves to the end of the deal, in the same worlds."""
    from bots.champion.rollouts import roll_out

    return roll_out(view, moves, worlds, seed)
