cimport cython

from bots.champion.judge cimport Judge
from referee.fast cimport bits
from referee.fast.cards cimport Cards
from referee.fast.numbered cimport OneDeal
from referee.fast.seat_view cimport SeatView

cdef int _THROWN, _STARTER, _EXTRA, _PEGGED, _PLAYS


@cython.final
cdef class Player:
    cdef readonly Judge judge
    cdef OneDeal _deal
    cdef SeatView _mover

    @cython.locals(cells="const Cards[::1]")
    cpdef list throws_that_fit(
        self, throwing, list turns, Cards kept, Cards not_kept, hands, Py_ssize_t wanted
    )

    @cython.locals(view=SeatView, move=Cards)
    cdef bint _would_make(self, list turns, Cards hand, Cards thrown) except -1

    @cython.locals(ends="short[:, :, ::1]", cells="const Cards[:, ::1]")
    cpdef tuple play_out(self, view, moves, worlds)

    @cython.locals(is_tried=bint)
    cdef void _lead_to_move(
        self, SeatView seen, const Cards[:, ::1] worlds, Py_ssize_t world, Cards move
    )
    cpdef void finish(self, OneDeal deal)


cdef SeatView _read(view)
