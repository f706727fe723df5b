"""This module is the coach. Until a game is over, it is given only the person's own view."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, TypeVarTuple

import trio

from arena.analysis import (
    QUICK,
    Adviser,
    FormatCards,
    Hint,
    Judgement,
    ReasonStyle,
    Verdict,
    confirmed,
    costliest,
    judge_game,
    winning_chance,
)
from referee.cribbage import Move, Rules, View
from referee.formats import GameRecord

_HINTED = 3
_MISTAKES = 5
_T = TypeVar("_T")
_Ts = TypeVarTuple("_Ts")
_ONE_AT_A_TIME = trio.CapacityLimiter(1)  # so that champion is loaded once, and takes one core


async def call_champion(question: Callable[[*_Ts], _T], *args: *_Ts) -> _T:
    """Call a function that asks `champion`, away from the event loop."""
    return await trio.to_thread.run_sync(question, *args, limiter=_ONE_AT_A_TIME)


class Debrief(NamedTuple):
    """This sums up a finished game. With `luck`, its chances add up from `start` to the result."""

    start: float
    own_moves: float  # what they gave away, as a negative number
    partners_moves: float
    opponents_moves: float  # 0 among three, where one's loss is not all another's gain
    luck: float
    decisions: list[Judgement]  # the person's own
    mistakes: list[tuple[Judgement, Verdict]]  # the costliest of those


def hint(view: View, format_cards: FormatCards) -> Hint:
    return Adviser(view, format_cards=format_cards, effort=QUICK).hint(_HINTED)


def judge_move(view: View, move: Move, format_cards: FormatCards) -> Verdict:
    return Adviser(view, format_cards=format_cards).verdict(move)


def objection_to(view: View, move: Move, format_cards: FormatCards) -> Verdict | None:
    """Return the verdict on a move if it is costly enough to stop the player for."""
    adviser = Adviser(view, format_cards=format_cards)
    if not adviser.may_be_costly(move):
        return None
    verdict = adviser.verdict(move)
    return verdict if verdict.is_costly else None


def debrief(rules: Rules, record: GameRecord, opening: View, format_cards: FormatCards) -> Debrief:
    """Go through a finished game for the seat whose first view is `opening`."""
    judged = judge_game(rules, record)
    seat = opening.seat
    costs = [sum(j.cost for j in judged if j.view.seat == each) for each in range(rules.players)]
    side = sum(costs[rules.side_of(seat) :: rules.sides])
    start = winning_chance(opening)
    gifts = sum(costs) - side if rules.sides == 2 else 0
    own = [each for each in judged if each.view.seat == seat]
    return Debrief(
        start=start,
        own_moves=-costs[seat],
        partners_moves=costs[seat] - side,
        opponents_moves=gifts,
        luck=(record.winner == rules.side_of(seat)) - start + side - gifts,
        decisions=own,
        mistakes=confirmed(
            costliest(own, len(own)), _MISTAKES, ReasonStyle(format_cards, to_person=True)
        ),
    )
