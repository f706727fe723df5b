cimport cython
from libc cimport math

from bots.champion.judgement cimport MoveChances
from bots.champion.net cimport Features, Net, any_of, clip, nearest, sigmoid, softly_bent
from bots.champion.positions cimport Option, Position
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int BOARD, KEPT, MAX_COUNT, TARGET
cdef int[6] _SAMPLED
cdef int[8] _NEEDS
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
    cdef double[13] _belief, _up, _gain, _loss
    cdef readonly double scale
    cdef readonly double[4] bases, estimates, logits
    cdef readonly bint[4] wins

    cpdef void weigh(self, SeatView view, MoveChances found) noexcept
    @cython.locals(is_passed_up=bint[13], points=int[14], is_possible=bint)
    cdef void _believe(self, Position at) noexcept
    @cython.locals(down=double[13])
    cdef void _value_points(self, Position at) noexcept
    cdef void _describe_position(self, Position at, Features row) noexcept
    @cython.locals(at_least=double[14], answers=double[2], answer_wins=double, blocks=double)
    cdef double _describe_option(self, Position at, Option option, Features row) noexcept


cdef double _logit(double chance) noexcept
