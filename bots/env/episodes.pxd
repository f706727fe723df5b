cimport cython

from bots.encoding cimport Encoder, cards_of_action
from bots.kit.helpers cimport draw
from referee.fast cimport bits
from referee.fast.numbered cimport PackGame
from referee.fast.seat_view cimport SeatView

cdef int KEPT


@cython.final
cdef class Episodes:
    cdef list _games
    cdef bint _one_deal
    cdef object _dealt
    cdef SeatView _view

    cdef inline PackGame _game(self, Py_ssize_t index)
    cdef inline bint _is_over(self, PackGame game, int seat) except -1
    cpdef void start_again(self, Py_ssize_t index, number)
    cpdef void act(self, list indexes, list actions)
    cpdef list waiting(self, bint at_random)
    @cython.locals(score_cells="short[:, ::1]", over_cells="signed char[::1]")
    cpdef tuple observe(self)
