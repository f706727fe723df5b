cimport cython

from bots.champion.judgement cimport MoveChances
from bots.champion.net cimport clip
from bots.champion.outlooks cimport Forecaster, Outlook
from bots.champion.positions cimport Position
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int JACK, TARGET, _HOPELESS, _FAR_FROM_THE_END, _REMEMBERED
cdef int[15][6] _SLOTS
cdef int[2] _USUAL_PEGS
cdef double _CRIB_FLUSH, _ROUNDING
cdef double[2] _THEIR_NOBS


@cython.final
cdef class Throws:
    cdef Position _at
    cdef Forecaster _forecaster
    cdef const short[:, ::1] _with_rank
    cdef const float[:, :, :, ::1] _crib_shift, _crib_mean, _boards
    cdef const signed char[:, :, :, ::1] _crib_excess
    cdef int _scores
    cdef dict _outlooks
    cdef long long[::1] _keys
    cdef double[:, ::1] _averages
    cdef int[6] _cards, _suits
    cdef double[6] _follows
    cdef float[13] _starters
    cdef bits.Cards _move
    cdef int _low, _high, _flush
    cdef long long _keep
    cdef double _hand_extra, _crib_extra

    cpdef void weigh(self, SeatView view, MoveChances found, bint only_hopeful)
    cpdef bint may_keep(self, SeatView view, bits.Cards kept, bits.Cards not_kept) except -1
    @cython.locals(crib=double)
    cpdef list forecasts(self, SeatView view, bits.Cards suitless)
    cdef void _take_up(self, SeatView view, bits.Cards suitless)
    cdef bits.Cards _thrown(self, int throw) noexcept
    cdef bint _is_flush(self, int throw) noexcept
    @cython.locals(is_suited=bint, nobs=double)
    cdef void _split(self, int throw) noexcept
    cdef double _chance(self) except -1
    @cython.locals(fewer=double, more=double)
    cdef double _chance_with(self, int bonus, double dealers_extra) except? -1
    @cython.locals(outlook=Outlook)
    cdef Outlook _outlook(self, long long key, int bonus)
    @cython.locals(with_more=float[15], best=float, throws=int)
    cdef int _shortlist(self) noexcept
    @cython.locals(ranks=int[6], chance=float, higher=float)
    cdef float _weigh_roughly(self, int throw, float* with_more) noexcept
