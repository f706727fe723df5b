cimport cython

from bots.champion.judgement cimport MoveChances
from bots.champion.multiplayer.belief cimport Beliefs
from bots.champion.multiplayer.stakes cimport Stakes, stated
from bots.champion.net cimport Features, Net, any_of, clip, nearest
from bots.champion.positions cimport Option, Position
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int KEPT, MAX_COUNT
cdef int[5] _AT_LEAST


@cython.final
cdef class MultiplayerPlays:
    cdef readonly Net net
    cdef readonly Position at
    cdef readonly Beliefs beliefs
    cdef Stakes _stakes
    cdef double _slope, _offset, _unasked
    cdef Option _option
    cdef Features _row
    cdef double[18] _replies
    cdef readonly double scale
    cdef readonly double[4] bases, estimates
    cdef readonly bint[4] wins

    @cython.locals(usual=int[3])
    cpdef void weigh(self, SeatView view, MoveChances found) noexcept
    cdef void _describe_position(self, Position at, Features row) noexcept
    cdef double _describe_option(self, Position at, Option option, Features row) noexcept
    @cython.locals(holds=double[5])
    cdef double _ask(self, Position at, Option option, int seat) noexcept
    @cython.locals(theirs=double[2], ours=double[2], pegs=double)
    cdef void _describe_the_card_after(self, Position at, Option option, Features row) noexcept


cdef int _side_of(Position at, int seat) noexcept
