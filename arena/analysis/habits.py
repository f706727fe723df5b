"""Name the kind of choice that a decision was, in terms that an author can act on."""

from collections.abc import Sequence
from enum import StrEnum

from arena.stats.by_part import ENDGAME
from bots.kit import pegging_points
from referee.cribbage.cards import DECK, Card, Move, rank, total, value
from referee.cribbage.rules import MAX_COUNT, playable
from referee.cribbage.scoring import run_in_play
from referee.cribbage.view import Phase, View

_TEN_SHORT = MAX_COUNT - 10  # above this count, no ten-card fits


class Part(StrEnum):
    """A part of the game. Each decision is in just one."""

    THROWS = "throws"
    PLAY = "play"
    ENDGAME = "endgame"


class Habit(StrEnum):
    """A kind of mistake. Every move that is not the best has just one."""

    OWN_CRIB = "throws to its own crib"
    OTHER_CRIB = "throws to the other's crib"
    LEADS = "leads"
    PASSED_UP = "points passed up"
    PAIRS = "pairs that offer a third"
    REPLIES = "replies to a lead"
    FIVES = "counts of 5 or 21 left"
    RUNS = "runs offered"
    TAKEN = "points that cost more than they gain"
    FIFTEENS = "fifteens offered"
    THIRTY_ONES = "counts left open to 31"
    GOES = "chances of the go missed"
    KEPT = "wrong cards kept for later"
    LATE_THROWS = "throws in the endgame"
    LATE_PLAYS = "plays in the endgame"


def is_endgame(view: View) -> bool:
    return view.rules.target - max(view.scores) <= ENDGAME


def part_of(view: View) -> Part:
    if is_endgame(view):
        return Part.ENDGAME
    return Part.THROWS if view.phase is Phase.THROW else Part.PLAY


def _offers_a_run(pile: Sequence[Card]) -> bool:
    replies = playable(DECK[::4], total(pile))
    scoring = (reply for reply in replies if pegging_points(pile, reply))
    return any(run_in_play((*pile, reply)) for reply in scoring)


def _habit_in_the_play(pile: Sequence[Card], card: Card, best: Card) -> Habit:
    count = total(pile) + value(card)
    best_count = total(pile) + value(best)
    gain = pegging_points(pile, card) - pegging_points(pile, best)
    if gain < 0:
        return Habit.PASSED_UP
    if rank(card) == rank(pile[-1]) and count + value(card) <= MAX_COUNT:
        return Habit.PAIRS
    if count in (5, 21):
        return Habit.FIVES
    if len(pile) == 1:
        return Habit.REPLIES
    if _offers_a_run((*pile, card)):
        return Habit.RUNS
    if gain > 0:
        return Habit.TAKEN
    if 5 < count < 15:
        return Habit.FIFTEENS
    if best_count > max(count, _TEN_SHORT):
        return Habit.GOES
    if count > _TEN_SHORT and best_count < _TEN_SHORT:
        return Habit.THIRTY_ONES
    return Habit.KEPT


def habit_of(view: View, move: Move, best: Move) -> Habit:
    """Return the first habit that fits a move."""
    if is_endgame(view):
        return Habit.LATE_THROWS if view.phase is Phase.THROW else Habit.LATE_PLAYS
    if view.phase is Phase.THROW:
        return Habit.OWN_CRIB if view.own_crib else Habit.OTHER_CRIB
    return _habit_in_the_play(view.pile, move[0], best[0]) if view.pile else Habit.LEADS
