# The types that `tree.py` is compiled with.

cimport cython


@cython.final
cdef class Search:
    cdef int[::1] cards, first_of_size, more, less, values, next_tail, tail_points, tops, shows
    cdef int[::1] kinds
    cdef double[::1] after_show, cribs, keeping
    cdef double[::1] first_card, by_points, by_count, by_tail, by_count_held, by_top_held
    cdef double doubt, unlikely, rare
    cdef int[::1] held, root, sizes, their_show, known_in
    cdef double[::1] weight, show_share, known, odds
    cdef int[::1] unseen, suited, plays
    cdef int searches, role, show, crib_at, crib_nobs, starter, floor
    cdef int their_nobs, nobs_unseen, flush_points

    cdef int believe(self, int left) noexcept
    cdef double ways(self, int hand, int left) noexcept
    cdef double likelihood(self, int hand, int left) noexcept
    cdef int list_odds(self, int hand, int size, int tail, int count, int alone) noexcept
    cdef void list_shows(self, int entry, int hand, int left) noexcept
    cdef int add_show(self, int at, int points, double share) noexcept
    cdef int points(self, int tail, int count, int rank) noexcept
    cdef double we_play(
        self, int rank, int start, int end, int level,
        int hand, int left, int tail, int count, int ours, int theirs,
    ) noexcept
    cdef double our_turn(
        self, int start, int end, int level,
        int hand, int left, int tail, int count, int ours, int theirs,
    ) noexcept
    cdef double their_turn(
        self, int we_played, int start, int end, int level,
        int hand, int left, int tail, int count, int ours, int theirs,
    ) noexcept
    cdef double their_last(
        self, int we_played, int start, int end, int level,
        int hand, int tail, int count, int ours, int theirs,
    ) noexcept
    cdef double they_cannot(
        self, int we_played, int start, int end, int level,
        int hand, int left, int tail, int count, int ours, int theirs,
    ) noexcept
    cdef void split(
        self, int start, int end, int level, int left, int tail, int count, int alone
    ) noexcept
    cdef void add(self, int group, int entry, int hand, double share) noexcept
    cdef double at_the_end(self, int start, int end, int ours, int theirs) noexcept
    cdef double after_their_show(self, int ours, int theirs) noexcept
