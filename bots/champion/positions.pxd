cimport cython

from bots.champion.net cimport Features
from referee.fast cimport bits
from referee.fast.cards cimport Cards
from referee.fast.seat_view cimport SeatView

cdef int KEPT, MAX_COUNT, NONE, TARGET


@cython.final
cdef class Position:
    cdef const signed char[:, :, :, :, ::1] shows
    cdef const short[:, ::1] next_tail
    cdef const signed char[:, ::1] tail_points, count_points
    cdef const float[:, :, :, :, ::1] _likely_show
    cdef readonly int players, sides, place, role, starter, held, show, tail, count
    cdef readonly int needs[3]
    cdef readonly int hand[4]
    cdef int thrown[2]
    cdef int pile[3]
    cdef int unseen[13]
    cdef Cards laid[4]
    cdef int played[4]
    cdef int floor[4]
    cdef int said_go[4]
    cdef int turn_rank[4][4]
    cdef int turn_tail[4][4]
    cdef int turn_count[4][4]
    cdef int turn_top[4][4]
    cdef int turn_alone[4][4]

    cpdef void read_scores(self, SeatView view) noexcept
    cpdef void read_play(self, SeatView view) noexcept
    cdef int _take_ranks(self, Cards cards, int* ranks) noexcept
    cdef void _start_count(self) noexcept
    cdef void _lay(self, int seat, int card) noexcept
    cpdef bint is_out(self, int seat) noexcept

    @cython.locals(is_repeated=bint)
    cdef bint is_option(self, int slot) noexcept
    cdef int points(self, int tail, int count, int rank) noexcept
    cdef void list_points(self, int tail, int count, int* by_rank) noexcept
    cdef double likely_show(self, int role, int seat) noexcept


@cython.final
cdef class Option:
    cdef int rank, points, tail, count, then
    cdef Cards move
    cdef int rest[3]
    cdef int follow[14]

    cdef void take(self, Position at, SeatView view, int slot) noexcept
    cdef int best_answer(self, Position at, int reply) noexcept

    @cython.locals(same_rank_left=int)
    cdef void describe(self, Position at, Features row) noexcept


@cython.final
cdef class Keep:
    cdef int ranks[4]

    @cython.locals(once=int[4], twice=int[4])
    cdef void describe_ranks(self, Features row) noexcept

    @cython.locals(low_cards=int, neighbours=int)
    cdef void describe_values(self, Features row) noexcept


cdef int _within(int seat, int players) noexcept
