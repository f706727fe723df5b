cimport cython

from bots.champion.positions cimport Position

cdef double _RARE


@cython.final
cdef class Habits:
    cdef Position _at
    cdef const signed char[:, ::1] _ranks
    cdef const signed char[::1] _tops
    cdef const float[:, ::1] _by_points, _by_count_held, _by_top_held
    cdef const float[:, :, ::1] _first_card, _by_count, _by_tail
    cdef int _size, _top, _count_row, _top_row
    cdef double[13] _alone
    cdef double[3] shares

    cdef void face(self, int size, int tail, int count, bint is_alone) noexcept
    cdef double chance_of(self, int hand, int slot) noexcept
    cdef void find_likely_replies(self, int hand) noexcept
    @cython.locals(second=double, third=double)
    cdef inline double _find_odds(self, int hand) noexcept
    cdef inline double _beside(self, int rank, int other) noexcept
