cimport cython

from bots.champion.positions cimport Position
from referee.fast cimport bits

cdef int KEPT, NONE, _BY_PLACE, _BY_TURN, _BY_EARLIER_RANK, _BY_COUNT, _BY_TOP


@cython.final
cdef class Beliefs:
    cdef Position _at
    cdef const float[:, ::1] _by_rank
    cdef float[21] _by_points
    cdef readonly double[4][13] shares
    cdef readonly int[13] rows
    cdef readonly int[39] cells

    @cython.locals(odds=float[13], is_possible=bint)
    cpdef void infer(self, int seat) noexcept
    @cython.locals(points=int[14])
    cdef void _list_factors(self, Position at, int seat, int turns) noexcept


cdef int _kind_of(int points) noexcept
