"""This module infers how likely each other seat is to hold each rank, from the cards it has played.

A rank's odds are a product of factors that are learned in self-play. Each card that the seat has
played gives some: for what is kept with it, and for what would have been played in its place.
"""

from typing import NamedTuple

import numpy as np

from bots.champion.model import COUNT_POINTS, NONE, VALUES, Model
from bots.champion.net import Array

TURNS = 3  # a seat that has played more cards holds none
# Where the rows of each kind begin in the table `by_rank`. Row 0 is for a turn that has not come.
_BY_PLACE = 1
_BY_TURN = _BY_PLACE + 4  # and the rank played
_BY_EARLIER_RANK = _BY_TURN + TURNS * 13  # and the rank played
_BY_COUNT = _BY_EARLIER_RANK + 14 * 13
_BY_TOP = _BY_COUNT + 31
SHAPES = {"by_rank": (_BY_TOP + 14, 13), "by_points": (1 + 4 * 5,)}


class Evidence(NamedTuple):
    """This holds what has been seen of the other seats, by row and then by seat from the left."""

    place: Array
    floor: Array  # its goes rule out every card of this value or less
    turns: Array  # and by turn: its rank, and the tail, the count and the top rank that it was on


def factors_of(exact: Model, seen: Evidence) -> tuple[Array, Array]:
    """Index `by_rank` as [row, seat, factor], and `by_points` as [row, seat, turn, rank]."""
    rank, tail, count, top = np.moveaxis(seen.turns.astype(np.intp), -1, 0)
    has_come = rank != NONE
    earlier = np.concatenate([np.full_like(rank[..., :1], NONE), rank[..., :-1]], -1)
    of_turns = (
        _BY_TURN + 13 * np.arange(TURNS) + rank,
        _BY_EARLIER_RANK + 13 * earlier + rank,
        _BY_COUNT + count,
        _BY_TOP + top,
    )
    rows = [_BY_PLACE + seen.place[..., None], *(each * has_come for each in of_turns)]
    # Points are told apart as none, two, three and more, and a rank that did not fit is apart too.
    kinds = (exact.tail_points[tail] + COUNT_POINTS[count]).clip(-1, 4)
    kinds = np.where(kinds < 0, 4, np.maximum(kinds - 1, 0))
    pegged = np.take_along_axis(kinds, rank[..., None], -1)
    return np.concatenate(rows, -1), (1 + 5 * pegged + kinds[..., :13]) * has_come[..., None]


def believe(exact: Model, odds: dict[str, Array], seen: Evidence, unseen: Array) -> Array:
    """Return the chance for any one card, indexed [row, seat, rank]. `unseen` is [row, rank]."""
    rows, points = factors_of(exact, seen)
    belief = odds["by_rank"][rows].prod(2) * odds["by_points"][points].prod(2)
    belief *= unseen[:, None] * (VALUES[:13] > seen.floor[..., None])
    shares: Array = belief / (belief.sum(2, keepdims=True) + 1e-9)
    return shares
