cimport cython

from bots.champion.judgement cimport Judgement
from bots.champion.positions cimport Position
from bots.champion.search.belief cimport Belief
from bots.champion.search.habits cimport Habits
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int JACK, MAX_COUNT, NONE, SHOWS, TARGET, _REMEMBERED
cdef int _VALUES[14]
cdef int _GROUP_SIZES[3]
cdef int _FIRST_GROUPS[3]
cdef double _EQUAL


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
    cdef double _by_slot[4]
    cdef double _crib[25]
    cdef short _hands[1859]
    cdef double _weights[1859]
    cdef short _roots[1859]
    cdef double _chances[122][184]
    cdef int _filled[122]
    cdef int _fitting[13]
    cdef short _last_tail[13][2]
    cdef short _last_count[13][2]
    cdef short _last_ours[13][2]
    cdef short _last_theirs[13][2]

    @cython.locals(points=int[4], hand=int)
    cdef void weigh(self, SeatView view, Judgement found)

    @cython.locals(history=cython.ulonglong, rest=cython.ulonglong, by_slot=list)
    cdef void _recall(self, Position at, SeatView view, int hand, dict known)

    cdef void _search(self, Position at, int hand)
    cdef inline bint _fits(self, int count, int hand) noexcept
    cdef inline int _points(self, int tail, int count, int rank) noexcept
    cdef inline double _we_play(
        self, int slot, int hand, int tail, int count, int ours, int theirs, int first, int end
    ) noexcept
    cdef double _our_turn(
        self, int hand, int tail, int count, int ours, int theirs, int first, int end
    ) noexcept

    @cython.locals(left=int)
    cdef double _their_turn(
        self, bint we_played, int hand, int tail, int count, int ours, int theirs, int first, int end
    ) noexcept
    cdef double _they_cannot(
        self, bint we_played, int hand, int tail, int count, int ours, int theirs, int first, int end
    ) noexcept

    @cython.locals(sizes=int[13])
    cdef double _they_play(
        self, int left, int hand, int tail, int count, int ours, int theirs, int first, int end
    ) noexcept

    cdef double _their_last_two(
        self, int hand, int tail, int count, int ours, int theirs, int first, int end
    ) noexcept

    @cython.locals(holds=bint, go=bint, we_are_first=bint)
    cdef inline void _find_ending(
        self, int reply, int last, int tail, int count, int ours, int theirs
    ) noexcept
    cdef inline void _note_pile(
        self, int reply, int fits, int tail, int count, int ours, int theirs
    ) noexcept

    @cython.locals(fits=bint, theirs=int)
    cdef inline double _after_last_card(self, int reply, int last, int root) noexcept
    cdef double _at_the_end(self, int ours, int theirs, int first, int end) noexcept
    cdef inline double _after_play(self, int ours, int theirs, int root) noexcept
    cdef void _begin_endings(self, Position at) noexcept

    @cython.locals(sums=double[8], wins_first=bint)
    cdef void _fill(self, int ours, int last) noexcept


cdef int _ranks_that_fit(int count) noexcept
