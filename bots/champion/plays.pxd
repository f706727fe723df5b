cimport cython
from libc cimport math

from bots.champion.judgement cimport Judgement
from bots.champion.net cimport Features, Net, any_of, clip, nearest, sigmoid, softly_bent
from bots.champion.positions cimport Option, Position
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int BOARD, KEPT, MAX_COUNT, TARGET
cdef int _SAMPLED[6]
cdef int _NEEDS[8]
cdef double _PASSED_UP


@cython.final
cdef class Plays:
    cdef readonly Net net
    cdef readonly Position at
    cdef const float[:, :, :, :, ::1] _keep_odds
    cdef const float[:, ::1] _hand_mean
    cdef const float[:, :, :, ::1] _crib_excess, _boards
    cdef Option _option
    cdef Features _row
    cdef int _left
    cdef double _their_show
    cdef double _belief[13]
    cdef double _up[13]
    cdef double _gain[13]
    cdef double _loss[13]
    cdef readonly double scale
    cdef readonly double bases[4]
    cdef readonly double estimates[4]
    cdef readonly double logits[4]
    cdef readonly bint wins[4]

    cpdef void weigh(self, SeatView view, Judgement found) noexcept

    @cython.locals(is_passed_up=bint[13], points=int[14], is_possible=bint)
    cdef void _believe(self, Position at) noexcept

    @cython.locals(down=double[13])
    cdef void _value_points(self, Position at) noexcept

    cdef void _describe_position(self, Position at, Features row) noexcept

    @cython.locals(at_least=double[14], answers=double[2], answer_wins=double, blocks=double)
    cdef double _describe_option(self, Position at, Option option, Features row) noexcept


cdef double _logit(double chance) noexcept
