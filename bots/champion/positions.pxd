cimport cython

from bots.champion.net cimport Features
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int KEPT, MAX_COUNT, NONE, TARGET


@cython.final
cdef class Position:
    cdef const signed char[:, :, :, :, ::1] shows
    cdef const short[:, ::1] next_tail
    cdef const signed char[:, ::1] tail_points, count_points
    cdef const float[:, :, :, :, ::1] _likely_show
    cdef readonly int players, sides, place, role, starter, held, show, tail, count
    cdef readonly int[3] needs
    cdef readonly int[4] hand
    cdef int[2] thrown
    cdef int[3] pile
    cdef int[13] unseen
    cdef bits.Cards[4] laid
    cdef int[4] played, floor, said_go
    cdef int[4][4] turn_rank, turn_tail, turn_count, turn_top, turn_alone

    cpdef void read_scores(self, SeatView view) noexcept
    cpdef void read_play(self, SeatView view) noexcept
    cdef int _take_ranks(self, bits.Cards cards, int* ranks) noexcept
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
    cdef bits.Cards move
    cdef int[3] rest
    cdef int[14] follow

    cdef void take(self, Position at, SeatView view, int slot) noexcept
    cdef int best_answer(self, Position at, int reply) noexcept
    @cython.locals(same_rank_left=int)
    cdef void describe(self, Position at, Features row) noexcept


@cython.final
cdef class Keep:
    cdef int[4] ranks

    @cython.locals(once=int[4], twice=int[4])
    cdef void describe_ranks(self, Features row) noexcept
    @cython.locals(low_cards=int, neighbours=int)
    cdef void describe_values(self, Features row) noexcept


cdef int _within(int seat, int players) noexcept
