cimport cython
from libc cimport math

cdef double _EDGE


@cython.final
cdef class Features:
    cdef int size, width
    cdef short[256] columns
    cdef float[256] values

    cdef void clear(self) noexcept
    cdef void put(self, float value) noexcept
    cdef void put_each(self, const double* values, int width, double factor) noexcept
    cdef void put_one_hot(self, int place, int width) noexcept
    cdef void put_ones(self, int first, int end, int width) noexcept
    cdef void put_at_most(self, int number, const int* limits, int width) noexcept
    cdef void put_copies(self, const int* ranks, int size) noexcept
    cdef whole(self)


@cython.final
cdef class Net:
    cdef const float[:, ::1] _of_position, _of_option, _middle, _last
    cdef int _last_width
    cdef float[128] _bias1, _shared, _hidden
    cdef float[48] _bias2
    cdef float[32] _bias3
    cdef Features _active
    cdef readonly float[32] outputs
    cdef public list inputs

    cdef void see(self, Features position) noexcept
    cdef void score(self, Features option) noexcept
    @cython.locals(size=int)
    cdef void _activate(self, int width) noexcept


@cython.locals(sums=float[16], first=Py_ssize_t, lane=Py_ssize_t, value=float)
cdef void _add_rows(
    Features row, const float[:, ::1] weights, int width, const float* start, float* ends
) noexcept

cpdef double clip(double number, double low, double high) noexcept
cpdef int nearest(double number) noexcept
cpdef double any_of(int cards, double share) noexcept
cpdef double sigmoid(double logit) noexcept
cpdef double softly_bent(double chance) noexcept
cdef double _softplus(double number) noexcept
