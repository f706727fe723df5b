"""Score the play and the show, as `cribbage/scoring.py` does."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from referee.fast.cards cimport (
    JACK, Card, Cards, lowest, of_suit, only, rank, size_of, take_lowest, value,
)


cdef int play_points(const Card* pile, int size, int count) noexcept:
    """What the last card of `pile` pegs. `count` is the pile's total."""
    cdef int points = 2 if count == 15 or count == MAX_COUNT else 0
    cdef int alike = 1, run = 0, length
    cdef uint64_t ranks = 0, in_a_row
    while alike < min(size, 4) and rank(pile[size - 1 - alike]) == rank(pile[size - 1]):
        alike += 1
    for length in range(1, size + 1):  # a rank that comes twice leaves too few bits for a run
        ranks |= <uint64_t> 1 << rank(pile[size - length])
        in_a_row = ranks >> lowest(ranks)
        run = length if (length >= 3) & (in_a_row == (<uint64_t> 1 << length) - 1) else run
    return points + alike * (alike - 1) + run


cdef int fifteens(Cards cards) noexcept:
    cdef int[16] ways  # to make each total
    cdef int worth, total
    memset(ways, 0, sizeof(ways))
    ways[0] = 1
    while cards:
        worth = value(take_lowest(&cards))
        for total in range(15, worth - 1, -1):
            ways[total] += ways[total - worth]
    return 2 * ways[15]


cdef int pairs_and_runs(Cards cards) noexcept:
    cdef int points = 0, length = 0, ways = 1, held, each
    for each in range(14):
        held = size_of(cards >> 4 * each & 15)
        points += held * (held - 1)
        if held:
            length, ways = length + 1, ways * held
        else:
            points += length * ways if length >= 3 else 0
            length, ways = 0, 1
    return points


cdef short[13 * 13 * 13 * 13] TOTALS  # by four ranks; 0 if not yet known


cdef inline int over_all_starters(Cards hand) noexcept:
    cdef int key = ranks_key(hand), total = TOTALS[key]
    cdef Cards starters = (only(52) - 1) & ~hand
    if not total:
        while starters:
            total += rank_points(hand | only(take_lowest(&starters)))
        TOTALS[key] = total  # only once it is whole, since another thread may read it
    return total


cdef double mean_show(Cards hand, Cards thrown) noexcept:
    cdef Cards starters = (only(52) - 1) & ~hand & ~thrown
    cdef int cuts, total = over_all_starters(hand)
    while thrown:
        total -= rank_points(hand | only(take_lowest(&thrown)))
    if flush(hand, 0, False) or hand >> 4 * JACK & 15:  # suits matter only to a flush or a jack
        for suit in range(4):
            cuts = size_of(starters & of_suit(suit))
            total += cuts * (flush(hand, suit, False) + nobs(hand, suit))
    return <double> total / size_of(starters)
