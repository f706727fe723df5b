cimport cython

from referee.fast cimport bits
from referee.fast.cards cimport Cards


@cython.final
cdef class Judgement:
    cdef readonly int size
    cdef readonly Cards moves[15]
    cdef readonly double chances[15]

    cdef void add(self, Cards move, double chance) noexcept
    cpdef int best(self) noexcept
    cdef double chance_of(self, Cards move) noexcept
