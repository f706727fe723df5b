# What cards are worth, in the play and in the show.

cdef enum:
    MAX_COUNT = 31

cdef uint8_t[13 * 13 * 13 * 13 * 13] RANK_POINTS  # 1 more than five ranks score, or 0 if not yet known


cdef inline Cards playable(Cards hand, int count) noexcept:
    cdef int room = MAX_COUNT - count
    return hand if room >= 10 else hand & (only(4 * room) - 1)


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
