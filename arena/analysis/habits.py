"""The kind of choice that a decision was, in terms that an author can act on."""

from enum import StrEnum

from bots.kit import pegging_points
from referee.cribbage import (
    DECK,
    MAX_COUNT,
    Move,
    Phase,
    View,
    playable,
    rank,
    run_in_play,
    value,
)

ENDGAME = 25  # a decision is in the endgame when any side needs this many points or fewer


class Habit(StrEnum):
    OWN_CRIB = "throws to its own crib"
    OTHER_CRIB = "throws to the other's crib"
    LEADS = "leads"
    PASSED_UP = "points passed up"
    PAIRS = "pairs that offer a third"
    REPLIES = "replies to a lead"
    FIVES = "counts of 5 or 21 left"
    RUNS = "runs offered"
    OTHER = "other plays"
    LATE_THROWS = "throws in the endgame"
    LATE_PLAYS = "plays in the endgame"


def is_late(view: View) -> bool:
    return view.rules.target - max(view.scores) <= ENDGAME


def habit_of(view: View, move: Move, best: Move) -> Habit:
    """The first that fits."""
    if view.phase is Phase.THROW:
        crib = Habit.OWN_CRIB if view.own_crib else Habit.OTHER_CRIB
        return Habit.LATE_THROWS if is_late(view) else crib
    pile, card = view.pile, move[0]
    if is_late(view) or not pile:
        return Habit.LATE_PLAYS if is_late(view) else Habit.LEADS
    gap, count = abs(rank(card) - rank(pile[-1])), view.count + value(card)
    if pegging_points(pile, best[0]) > pegging_points(pile, card):
        return Habit.PASSED_UP
    if gap == 0 and count + value(card) <= MAX_COUNT:
        return Habit.PAIRS
    if count in (5, 21):
        return Habit.FIVES
    if len(pile) == 1:
        return Habit.REPLIES
    replies = (
        reply for reply in playable(DECK[::4], count) if pegging_points((*pile, card), reply)
    )
    if any(run_in_play((*pile, card, reply)) for reply in replies):
        return Habit.RUNS
    return Habit.OTHER
