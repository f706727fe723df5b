# The kit's helpers. Each hands whatever is not plain cards to the Python function that it replaces.


def faster_show_points(plain):
    def compiled(hand, starter, crib=False):
        cdef Cards cards = set_of(hand, 4)
        cdef Card turned = card_of(starter)
        if not cards or turned == NO_CARD or cards & only(turned):
            return plain(hand, starter, crib)
        return show_points(cards, turned, crib)

    return compiled


def faster_pegging_points(plain):
    def compiled(pile, card):
        cdef Card[16] cards
        cdef int size = read_cards(pile, cards, 15), count = 0
        if size < 0 or card_of(card) == NO_CARD:
            return plain(pile, card)
        cards[size] = card_of(card)
        for index in range(size + 1):
            count += value(cards[index])
        return play_points(cards, size + 1, count)

    return compiled


cdef short[13 * 13 * 13 * 13] TOTALS  # by four ranks; 0 if not yet known


cdef inline int over_all_starters(Cards hand) noexcept:
    cdef int key = ranks_key(hand)
    cdef Cards starters = (only(52) - 1) & ~hand if not TOTALS[key] else 0
    while starters:
        TOTALS[key] += rank_points(hand | only(take_lowest(&starters)))
    return TOTALS[key]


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


def faster_mean_show(plain):
    def compiled(kept, thrown=()):
        cdef Cards hand = set_of(kept, 4)
        cdef int size = len(thrown)
        cdef Cards others = set_of(thrown, size) if size else 0
        if not hand or size_of(hand | others) != 4 + size:
            return plain(kept, thrown)
        return mean_show(hand, others)

    return compiled


def faster_rank_points(plain):
    def compiled(cards):
        cdef Card[5] given
        cdef Cards five = 0, free
        if read_cards(cards, given, 5) != 5:
            return plain(cards)
        for index in range(5):  # suits do not matter, so a card may be given twice
            free = ~five & <Cards> 15 << 4 * rank(given[index])
            if not free:
                return plain(cards)
            five |= only(lowest(free))
        return rank_points(five)

    return compiled
