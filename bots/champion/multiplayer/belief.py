"""How likely each other seat is to hold each rank, from the cards that it has played.

A rank's odds are a product of factors that are learned in self-play. Each card that the seat has
played gives some: for what is kept with it, and for what would have been played in its place.
"""

from collections.abc import Mapping

from bots.champion.model import NONE, Array, floats
from bots.champion.positions import Position
from referee.cribbage.rules import KEPT
from referee.fast import bits

# Where the rows of each kind begin in the table `by_rank`. Row 0 of each table is no factor.
_BY_PLACE = 1
_BY_TURN = _BY_PLACE + 4  # and the rank played
_BY_EARLIER_RANK = _BY_TURN + 3 * 13  # and the rank played
_BY_COUNT = _BY_EARLIER_RANK + 14 * 13
_BY_TOP = _BY_COUNT + 31
SHAPES = {"by_rank": (_BY_TOP + 14, 13), "by_points": (1 + 4 * 5,)}


class Beliefs:
    """`shares` has, by seat and rank, the chance that any one of the seat's cards is of that rank.

    `rows` and `cells` say which factors the last seat had, for training: the rows of `by_rank`, and
    the cell of `by_points` for each turn and rank.
    """

    def __init__(self, odds: Mapping[str, Array], at: Position) -> None:
        self._at = at
        self._by_rank = floats(odds["by_rank"])
        self._by_points = odds["by_points"].tolist()
        self.shares = [[0.0] * 13 for _ in range(4)]

    def infer(self, seat: int) -> None:
        at = self._at
        turns = at.played[seat] if at.played[seat] < KEPT else 0
        self._list_factors(at, seat, turns)
        odds = [0.0] * 13
        for rank in range(13):
            is_possible = at.played[seat] < KEPT and bits.value(4 * rank) > at.floor[seat]
            odds[rank] = at.unseen[rank] * is_possible
        for factor in range(1 + 4 * turns):
            row = self.rows[factor]
            for rank in range(13):
                odds[rank] *= self._by_rank[row, rank]
        for turn in range(turns):
            for rank in range(13):
                odds[rank] *= self._by_points[self.cells[13 * turn + rank]]
        total = 1e-9
        for rank in range(13):
            total += odds[rank]
        per_total = 1 / total
        for rank in range(13):
            self.shares[seat][rank] = odds[rank] * per_total

    def _list_factors(self, at: Position, seat: int, turns: int) -> None:
        self.rows = [0] * 13
        self.cells = [0] * 39
        place = at.place + seat
        self.rows[0] = _BY_PLACE + (place if place < at.players else place - at.players)
        points = [0] * 14
        earlier = NONE
        for turn in range(turns):
            played = at.turn_rank[seat][turn]
            self.rows[4 * turn + 1] = _BY_TURN + 13 * turn + played
            self.rows[4 * turn + 2] = _BY_EARLIER_RANK + 13 * earlier + played
            self.rows[4 * turn + 3] = _BY_COUNT + at.turn_count[seat][turn]
            self.rows[4 * turn + 4] = _BY_TOP + at.turn_top[seat][turn]
            at.list_points(at.turn_tail[seat][turn], at.turn_count[seat][turn], points)
            first = 1 + 5 * _kind_of(points[played])
            for rank in range(13):
                self.cells[13 * turn + rank] = first + _kind_of(points[rank])
            earlier = played


def _kind_of(points: int) -> int:
    """Classify a play as pegging none, two, three or more points, or as not fitting."""
    return 4 if points < 0 else max(min(points, 4) - 1, 0)
