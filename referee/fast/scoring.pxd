# What `scoring.pyx` gives to other compiled modules.

from libc.stdint cimport uint8_t

from referee.fast.cards cimport JACK, Card, Cards, lowest, of_suit, only, rank, take_lowest

cdef enum:
    MAX_COUNT = 31

cdef uint8_t[13 * 13 * 13 * 13 * 13] RANK_POINTS  # 1 more than five ranks score, or 0 if not yet known

cdef int play_points(const Card* pile, int size, int count) noexcept
cdef int fifteens(Cards cards) noexcept
cdef int pairs_and_runs(Cards cards) noexcept
cdef double mean_show(Cards hand, Cards thrown) noexcept


cdef inline int ranks_that_fit(int count) noexcept:
    return 13 if count + 10 <= MAX_COUNT else MAX_COUNT - count


cdef inline Cards playable(Cards hand, int count) noexcept:
    cdef int room = MAX_COUNT - count
    return hand if room >= 10 else hand & (only(4 * room) - 1)


cdef inline int ranks_key(Cards cards) noexcept:
    cdef int key = 0
    while cards:
        key = 13 * key + rank(take_lowest(&cards))
    return key


cdef inline int rank_points(Cards five) noexcept:
    cdef int key = ranks_key(five)
    if not RANK_POINTS[key]:
        RANK_POINTS[key] = 1 + fifteens(five) + pairs_and_runs(five)
    return RANK_POINTS[key] - 1


cdef inline int flush(Cards hand, Card starter, bint crib) noexcept:
    if hand & ~of_suit(lowest(hand)):
        return 0
    return 5 if hand & of_suit(starter) else 0 if crib else 4


cdef inline int nobs(Cards hand, Card starter) noexcept:
    return (hand & only(4 * JACK + (starter & 3))) != 0


cdef inline int show_points(Cards hand, Card starter, bint crib) noexcept:
    """`hand` is four cards, and the starter is not among them."""
    return rank_points(hand | only(starter)) + flush(hand, starter, crib) + nobs(hand, starter)
