cimport cython

from bots.champion.positions cimport Position
from bots.champion.search.habits cimport Habits
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int JACK, KEPT
cdef int[6] _FIRST_OF_SIZE
cdef double[4] _UNLIKELY
cdef double[5] _ONE_IN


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
    cdef short[455] _wholes, hands, shows
    cdef double[455] weights
    cdef double[455][4] suit_shares

    cdef void read_suits(self, SeatView view) noexcept
    cdef void infer(self) noexcept
    cdef double _weigh_holdings(self, Position at, bint is_simple) noexcept
    @cython.locals(size=int, ways=double)
    cdef void _list_holdings(self, Position at) noexcept
    @cython.locals(by_habit=double)
    cdef void _weigh_by_turn(self, Position at, int turn, bint is_simple) noexcept
    cdef bint _is_simplest(self, Position at, int turn, int hand) noexcept
    @cython.locals(size=int)
    cdef void _drop_those_below(self, double least) noexcept
    @cython.locals(by_rank=double[13], flush=double, both=double)
    cdef void _find_shows(self, Position at) noexcept
    cdef inline int _show_of(self, Position at, int hand) noexcept
