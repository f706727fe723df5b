"""The coach. Until a game is over it is given a person's own view, and nothing else."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, TypeVarTuple

import trio
from msgspec import Struct

from arena.analysis import (
    AS_GOOD,
    Adviser,
    Judgement,
    Option,
    Spell,
    costliest,
    evaluate,
    explain,
    judge_game,
    winning_chance,
)
from referee.cribbage import Move, Rules, View
from referee.formats import GameRecord

COSTLY = 0.015  # the coach speaks up when a move gives away this much winning chance
_HINTED, _MISTAKES = 3, 5
_T = TypeVar("_T")
_Ts = TypeVarTuple("_Ts")
_ONE_AT_A_TIME = trio.CapacityLimiter(1)  # so that champion is loaded once, and takes one core


async def ask_judge(question: Callable[[*_Ts], _T], *args: *_Ts) -> _T:
    """Call a function that asks `champion`, away from the event loop."""
    return await trio.to_thread.run_sync(question, *args, limiter=_ONE_AT_A_TIME)


class Verdict(Struct):
    move: Move
    best: Move
    cost: float  # 0 if the move is as good as the best
    why: str


class Debrief(NamedTuple):
    """A finished game. With `luck`, the winning chances here add up from `start` to the result."""

    start: float
    own_moves: float  # what they gave away, as a negative number
    partners_moves: float
    opponents_moves: float  # 0 among three, where one's loss is not all another's gain
    luck: float
    decisions: list[Judgement]  # the person's own
    mistakes: list[Judgement]  # the costliest of those


def hint(view: View, spell: Spell) -> list[Option]:
    return Adviser(view, spell=spell).moves(_HINTED)


def judge_move(view: View, move: Move, spell: Spell) -> Verdict:
    (chances,) = evaluate([view])
    best = next(iter(chances))
    cost = chances[best] - chances[move]
    if move == best:
        return Verdict(move, best, 0, Adviser(view, spell=spell).why(best))
    why = explain(view, best, move, cost, spell, to_person=True)
    return Verdict(move, best, cost if cost >= AS_GOOD else 0, why)


def debrief(rules: Rules, record: GameRecord, opening: View) -> Debrief:
    """For the seat whose first view is `opening`."""
    judged, seat = judge_game(rules, record), opening.seat
    costs = [sum(j.cost for j in judged if j.view.seat == each) for each in range(rules.players)]
    side = sum(costs[rules.side_of(seat) :: rules.sides])
    start, gifts = winning_chance(opening), sum(costs) - side if rules.sides == 2 else 0
    own = [each for each in judged if each.view.seat == seat]
    return Debrief(
        start=start,
        own_moves=-costs[seat],
        partners_moves=costs[seat] - side,
        opponents_moves=gifts,
        luck=(record.winner == rules.side_of(seat)) - start + side - gifts,
        decisions=own,
        mistakes=costliest(own, _MISTAKES),
    )
