"""Say where a seat stands in the race to go out."""

from typing import NamedTuple

from referee.cribbage.rules import clockwise_after
from referee.cribbage.scoring import show_points
from referee.cribbage.view import View

_NEAR_THE_END = 15  # points to go
_ALL_BUT_OUT = 4  # a side that needs no more nearly always has it by the end of its show


class RaceState(NamedTuple):
    """A seat beside the side that threatens it most."""

    needs: int
    they_need: int
    they_count_first: bool
    first_show: int | None  # the seat's, if it is known and is counted before any opponent's
    share_by_pegging: float | None = None  # of the seat's wins, if roll-outs have found any

    @property
    def is_near_the_end(self) -> bool:
        return min(self.needs, self.they_need) <= _NEAR_THE_END

    @property
    def they_are_all_but_out(self) -> bool:
        return self.they_count_first and self.they_need <= _ALL_BUT_OUT

    @property
    def hope_is_to_peg_out(self) -> bool:
        return self.share_by_pegging is not None and self.share_by_pegging >= 0.5

    @property
    def hope_is_that_they_fall_short(self) -> bool:
        return self.share_by_pegging is not None and self.share_by_pegging < 0.5


def race_of(view: View) -> RaceState:
    side_of = view.rules.side_of
    order = clockwise_after(view.dealer, view.players)
    needs = [view.rules.target - score for score in view.scores]
    rivals = [seat for seat in order if side_of(seat) != side_of(view.seat)]
    rival = min(rivals, key=needs.__getitem__)
    place = order.index(view.seat)
    counts_first = place < order.index(rivals[0])
    return RaceState(
        needs=needs[view.seat],
        they_need=needs[rival],
        they_count_first=order.index(rival) < place,
        first_show=show_points(view.kept, view.starter) if view.starter and counts_first else None,
    )
