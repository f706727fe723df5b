"""This module plays thousands of deals ahead at once.

A test holds it to the referee, card by card.
"""

from typing import NamedTuple

import numpy as np

from bots.champion import plays as v
from bots.champion.model import COUNT_POINTS, NONE, TARGET, VALUES, Model
from bots.champion.net import Array


class Lines(NamedTuple):
    """This holds deals in the play, as the views of the seat to play and of the other seat."""

    mover: Array
    other: Array

    def only(self, rows: Array) -> "Lines":
        return Lines(self.mover[rows], self.other[rows])

    def scores(self) -> Array:
        """Return the scores, indexed [line, role]."""
        scores = self.mover[:, v.OURS : v.THEIRS + 1]
        return np.where(self.mover[:, v.ROLE, None], scores[:, ::-1], scores)

    def over(self) -> Array:
        mover = self.mover
        won = np.maximum(mover[:, v.OURS], mover[:, v.THEIRS]) >= TARGET
        over: Array = won | (_lowest(mover) == NONE)
        return over


def _lowest(views: Array) -> Array:
    a, b, c, d = views[:, v.HAND].T
    lowest: Array = np.minimum(np.minimum(a, b), np.minimum(c, d))
    return lowest


def opening(scores: Array, kept: Array, thrown: Array, starter: Array, shows: Array) -> Lines:
    """Set up deals before their first card.

    All but `starter` are [deal, role], and cards are ranks.
    """
    views = np.zeros((2, len(scores), v.WIDTH), np.int16)
    for role, view in enumerate(views):
        view[:, v.ROLE] = role
        view[:, v.OURS] = scores[:, role]
        view[:, v.THEIRS] = scores[:, 1 - role]
        view[:, v.STARTER] = starter
        view[:, v.SHOW] = shows[:, role]
        view[:, v.THROWN_LOW : v.THROWN_HIGH + 1] = thrown[:, role]
        view[:, v.TOP] = view[:, v.UNDER] = view[:, v.PLAYED] = NONE
        view[:, v.LEFT] = 4
        view[:, v.HAND] = kept[:, role]
        seen = np.column_stack([kept[:, role], thrown[:, role], starter])
        view[:, v.UNSEEN] = 4 - (seen[:, :, None] == np.arange(13)).sum(1)
    return Lines(*views)


def advance(model: Model, lines: Lines, slot: Array) -> Lines:
    """Have each mover play the card in `slot`."""
    mover = lines.mover.copy()
    other = lines.other.copy()
    each = np.arange(len(slot))
    rank = mover[each, v.HAND.start + slot]
    mover[each, v.HAND.start + slot] = NONE
    offered = model.tail_points[mover[:, v.TAIL]] + COUNT_POINTS[mover[:, v.COUNT]]
    points = offered[each, rank]
    other[:, v.PASSED_UP] |= (offered[:, :13] > points[:, None]) @ v.RANK_BITS
    other[each, v.PLAYED.stop - other[:, v.LEFT]] = rank
    other[:, v.LEFT] -= 1
    other[each, v.UNSEEN.start + rank] -= 1

    count = mover[:, v.COUNT] + VALUES[rank]
    room = 31 - count
    mover_fits = VALUES[_lowest(mover)] <= room
    other_fits = VALUES[_lowest(other)] <= room
    goes_on = mover_fits | other_fits
    other_holds = mover[:, v.LEFT] > 0
    for view, heard_go in (
        (mover, ~other_fits & other_holds),
        (other, ~goes_on & (other[:, v.LEFT] > 0)),
    ):
        view[:, v.FLOOR] = np.maximum(view[:, v.FLOOR], room * heard_go)
        view[:, v.SAID_GO] = (view[:, v.SAID_GO] | heard_go) & goes_on
        view[:, v.TAIL] = model.next_tail[view[:, v.TAIL], rank] * goes_on
        view[:, v.COUNT] = count * goes_on
        view[:, v.UNDER] = np.where(goes_on, view[:, v.TOP], NONE)
        view[:, v.TOP] = np.where(goes_on, rank, NONE)
    mover[:, v.OURS] += points + (~goes_on & (room > 0))
    other[:, v.THEIRS] = mover[:, v.OURS]
    passes = other_fits | (~goes_on & other_holds)
    mover[passes], other[passes] = other[passes], mover[passes]
    return Lines(mover, other)


def best_slots(model: Model, views: Array) -> Array:
    fits = v.choices(views)
    slots: Array = fits.argmax(1)
    choosing = np.flatnonzero(fits.sum(1) > 1)
    for start in range(0, len(choosing), 1024):  # a piece at a time stays in the cache
        rows = choosing[start : start + 1024]
        options = v.list_options(model, views[rows])
        slots[rows] = v.merits(options, model.pegging(options.inputs)).argmax(1)
    return slots


def play_out(model: Model, lines: Lines) -> Array:
    """Play on at best. Return the scores now and after each card, as [line, step, role]."""
    trail = np.empty((len(lines.mover), 8, 2), np.int16)
    rows = np.arange(len(trail))
    for step in range(8):
        if step:
            trail[:, step] = trail[:, step - 1]
        trail[rows, step] = lines.scores()
        going = ~lines.over()
        lines = lines.only(going)
        rows = rows[going]
        lines = advance(model, lines, best_slots(model, lines.mover))
    return trail
