cimport cython
from libc cimport math

from bots.champion.net cimport Features, sigmoid, softly_bent
from bots.champion.positions cimport Position

cdef int[6] _SAMPLED
cdef int[8] _NEEDS


@cython.final
cdef class Stakes:
    cdef Position _at
    cdef const float[:, :, :, ::1] _finishing, _lasting
    cdef float[28] _all_lasting
    cdef double scale
    cdef double[13] chances, gain
    cdef double[2][13] loss

    cpdef void against(self, int first, int second) noexcept
    cpdef double chance(self, int show, int need) noexcept
    @cython.locals(nearer=int[3], spread=double[18])
    cdef void find(self, int show, const int* usual, Features row) noexcept
    @cython.locals(rest=float[28])
    cdef void _find_loss(self, int rival, int show, const int* needs) noexcept


@cython.locals(sums=float[4])
cdef float _dot(
    const float[:, :, :, ::1] table, int place, int kind, int need, const float* weights
) noexcept

cpdef double stated(double estimate, double slope, double offset) noexcept
