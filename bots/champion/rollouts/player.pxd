cimport cython

from bots.champion.judge cimport Judge
from referee.fast cimport bits
from referee.fast.numbered cimport OneDeal
from referee.fast.seat_view cimport SeatView

cdef int _THROWN, _STARTER, _EXTRA, _PEGGED, _PLAYS


@cython.final
cdef class Player:
    cdef readonly Judge judge
    cdef OneDeal _deal
    cdef SeatView _mover

    @cython.locals(cells="const bits.Cards[::1]")
    cpdef list throws_that_fit(
        self, throwing, list turns, bits.Cards kept, bits.Cards not_kept, hands, Py_ssize_t wanted
    )
    @cython.locals(view=SeatView, move=bits.Cards)
    cdef bint _would_make(self, list turns, bits.Cards hand, bits.Cards thrown) except -1
    @cython.locals(ends="short[:, :, ::1]", cells="const bits.Cards[:, ::1]")
    cpdef tuple play_out(self, view, moves, worlds)
    @cython.locals(is_tried=bint)
    cdef void _lead_to_move(
        self, SeatView seen, const bits.Cards[:, ::1] worlds, Py_ssize_t world, bits.Cards move
    )
    cpdef void finish(self, OneDeal deal)


cpdef SeatView seat_view_of(view)
