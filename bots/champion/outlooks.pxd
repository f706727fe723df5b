cimport cython
from libc cimport math

from bots.champion.net cimport Features, Net, clip
from bots.champion.positions cimport Keep, Position

cdef int JACK, SHOWS, TARGET, _TOO_FAR
cdef int[13] _NEEDS


@cython.final
cdef class Outlook:
    cdef double plays_on, pegs_out
    cdef float[416] by_crib


@cython.final
cdef class Forecaster:
    cdef readonly Net net
    cdef Position _at
    cdef const signed char[:, ::1] _ranks
    cdef const float[:, :, :, ::1] _boards
    cdef const float[:, :, :, :, ::1] _cribs
    cdef Keep _keep
    cdef Features _row
    cdef public bint has_seen
    cdef readonly float[3] ending
    cdef readonly float[2][14] pegs
    cdef int[2] _most_pegs
    cdef int _last_keep
    cdef float[13][41] _by_total
    cdef double[2] averages
    cdef int[13] _shows

    cpdef void forecast(self, int keep) noexcept
    cdef void _describe_position(self, Position at, Features row) noexcept
    @cython.locals(ten_cards=int, shows_out=int, nearly_shows_out=int)
    cdef void _describe_keep(self, Position at, int keep, Features row) noexcept
    @cython.locals(dealer=int)
    cdef Outlook outlook(self, int keep, int bonus)
    @cython.locals(sums=float[40], share=float)
    cdef void _add_pones_pegs(self, int starter, Py_ssize_t pone, Py_ssize_t dealer) noexcept
    @cython.locals(sums=float[28], share=float)
    cdef void _add_dealers_pegs(self, Py_ssize_t starter, Outlook outlook) noexcept
    @cython.locals(fewer=float[4], more=float[4], share=float, weight=float)
    cdef void average(
        self, Outlook outlook, int low, int high, const float* starters, int added
    ) noexcept


cdef void _softmax(float* logits, int size) noexcept
