cimport cython

from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int MAX_COUNT, _HAND, _STARTER, _THROWN, _PLAYED, _PILE, _COUNT
cdef int _PLAYING, _DEALER, _NEEDS, _RULED_OUT, _SHOW, _GAIN, _PAIRS
cdef int[21][2] _PLACES


@cython.final
cdef class Encoder:
    cdef readonly dict observations
    cdef float[:, ::1] _numbers
    cdef signed char[:, ::1] _masks
    cdef int _row

    cdef void add(self, SeatView view)
    cdef inline void _set(self, int column, double number) noexcept
    cdef inline void _mark(self, int first, int card) noexcept
    @cython.locals(cards=int[6])
    cdef void _add_cards(self, SeatView view) noexcept
    cdef void _add_history(self, SeatView view) noexcept
    @cython.locals(held=bits.Cards[6], gain=double, by_pairs=bint)
    cdef void _add_actions(self, SeatView view) noexcept


cdef int _from_own(SeatView view, int seat) noexcept
cdef void _list_cards(bits.Cards hand, bits.Cards* held) noexcept
cdef bits.Cards _move_of(const bits.Cards* held, int action) noexcept
@cython.locals(held=bits.Cards[6])
cpdef bits.Cards cards_of_action(bits.Cards hand, int action) noexcept
