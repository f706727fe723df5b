cimport cython
from libc cimport math

from bots.champion.judgement cimport MoveChances
from bots.champion.positions cimport Position
from bots.champion.search.belief cimport Belief
from bots.champion.search.habits cimport Habits
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int JACK, MAX_COUNT, NONE, SHOWS, TARGET, _REMEMBERED
cdef int[14] _VALUES
cdef int[3] _GROUP_SIZES, _FIRST_GROUPS
cdef double _PARTS


@cython.final
cdef class Search:
    cdef Position _at
    cdef Habits _habits
    cdef readonly Belief belief
    cdef const short[:, ::1] _next_tail, _without, _with_rank
    cdef const signed char[:, ::1] _tail_points, _count_points, _last_points, _ranks
    cdef const float[:, :, :, :, ::1] _cribs
    cdef const double[:, :, ::1] _after_show
    cdef dict _known
    cdef bint _crib_nobs
    cdef double[4] _by_slot
    cdef double[25] _crib
    cdef short[1859] _hands, _roots
    cdef double[1859] _weights
    cdef double[122][184] _chances
    cdef int[122] _filled
    cdef int[13] _fitting
    cdef int[13][2][4] _last_piles

    @cython.locals(points=int[4], hand=int)
    cdef void weigh(self, SeatView view, MoveChances found)
    @cython.locals(history=cython.ulonglong, rest=cython.ulonglong, by_slot=list)
    cdef void _recall(self, Position at, SeatView view, int hand, dict known)
    cdef void _search(self, Position at, int hand)
    cdef inline bint _fits(self, int count, int hand) noexcept
    cdef inline int _points(self, int tail, int count, int rank) noexcept
    cdef inline double _we_play(
        self, int slot, int hand, int tail, int count, int us, int them, int lo, int hi
    ) noexcept
    cdef double _our_turn(
        self, int hand, int tail, int count, int us, int them, int lo, int hi
    ) noexcept
    @cython.locals(left=int)
    cdef double _their_turn(
        self, bint after_us, int hand, int tail, int count, int us, int them, int lo, int hi
    ) noexcept
    cdef double _they_cannot(
        self, bint after_us, int hand, int tail, int count, int us, int them, int lo, int hi
    ) noexcept
    @cython.locals(sizes=int[13])
    cdef double _they_play(
        self, int left, int hand, int tail, int count, int us, int them, int lo, int hi
    ) noexcept
    cdef double _their_last_two(
        self, int hand, int tail, int count, int us, int them, int lo, int hi
    ) noexcept
    @cython.locals(holds=bint, go=bint, we_are_first=bint)
    cdef inline void _find_ending(
        self, int reply, int last, int tail, int count, int us, int them
    ) noexcept

    @cython.locals(pile=cython.p_int)
    cdef inline double _after_last_card(self, int reply, int last, int root) noexcept
    cdef double _at_the_end(self, int us, int them, int lo, int hi) noexcept
    cdef inline double _after_play(self, int us, int them, int root) noexcept
    cdef void _begin_endings(self, Position at) noexcept
    @cython.locals(sums=double[8], wins_first=bint)
    cdef void _fill(self, int us, int last) noexcept
