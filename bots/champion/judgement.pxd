cimport cython

from referee.fast cimport bits


@cython.final
cdef class MoveChances:
    cdef readonly int size
    cdef readonly bits.Cards[15] moves
    cdef readonly double[15] chances

    cdef void add(self, bits.Cards move, double chance) noexcept
    cpdef int best(self) noexcept
    cdef double chance_of(self, bits.Cards move) noexcept
