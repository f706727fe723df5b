cimport cython

from bots.champion.judgement cimport MoveChances
from bots.champion.multiplayer.stakes cimport Stakes, stated
from bots.champion.net cimport Features, Net, nearest
from bots.champion.positions cimport Keep, Position
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int _STARTERS


@cython.final
cdef class MultiplayerThrows:
    cdef readonly Net net
    cdef Position _at
    cdef Stakes _stakes, _with_better_crib
    cdef const float[:, ::1] _thrown_worth
    cdef double _slope, _offset
    cdef Features _row
    cdef int[5] _cards
    cdef Keep _keep
    cdef int[5][30] _starters
    cdef readonly double scale
    cdef readonly double[30] by_show
    cdef readonly double[5] estimates

    @cython.locals(no_pegs=int[3])
    cpdef void weigh(self, SeatView view, MoveChances found) noexcept
    cdef void _take_keep(self, int throw) noexcept
    @cython.locals(by_suit=int[4], total=int)
    cdef int _count_shows(self, Position at, bits.Cards hand, int throw) noexcept
    @cython.locals(shows_out=int)
    cdef void _describe_keep(self, Position at, int throw, Features row) noexcept
