cimport cython

from bots.champion.positions cimport Position
from bots.champion.search.habits cimport Habits
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int JACK, KEPT, MAX_COUNT
cdef int _FIRST_OF_SIZE[6]
cdef double _UNLIKELY[4]
cdef double _ONE_IN[5]


@cython.final
cdef class Belief:
    cdef public double noise
    cdef Position _at
    cdef Habits _habits
    cdef const float[:, ::1] _keeping
    cdef const signed char[:, ::1] _ranks, _lower_cards, _lower_ranks
    cdef const short[:, ::1] _with_rank
    cdef int size, left, flush_points, suited
    cdef bint has_nobs, may_have_nobs
    cdef short _wholes[455]
    cdef short hands[455]
    cdef double weights[455]
    cdef short shows[455]
    cdef double suit_shares[455][4]

    cdef void read_suits(self, SeatView view) noexcept
    cdef void infer(self) noexcept

    @cython.locals(size=int, ways=double)
    cdef void _list_holdings(self, Position at) noexcept
    cdef void _weigh_by_turn(self, Position at, int turn) noexcept

    @cython.locals(size=int)
    cdef void _drop_those_below(self, double least) noexcept

    @cython.locals(by_rank=double[13], flush=double, both=double)
    cdef void _find_shows(self, Position at) noexcept

    cdef inline int _show_of(self, Position at, int hand) noexcept
