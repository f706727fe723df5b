cimport cython
from libc cimport math

from bots.champion.net cimport Features, Net, clip
from bots.champion.positions cimport Keep, Position

cdef int JACK, SHOWS, TARGET, _TOO_FAR
cdef int _NEEDS[13]


@cython.final
cdef class Outlook:
    cdef double plays_on, pegs_out
    cdef float by_crib[416]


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
    cdef readonly float ending[3]
    cdef readonly float pegs[2][14]
    cdef int _most_pegs[2]
    cdef int _last_keep
    cdef float _by_total[13][41]
    cdef double averages[2]
    cdef int _shows[13]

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
