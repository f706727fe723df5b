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


def faster_mean_show(plain):
    def compiled(kept, thrown=()):
        cdef Cards hand = set_of(kept, 4), starters, alike
        cdef int size = len(thrown), total = 0
        cdef Cards others = set_of(thrown, size) if size else 0
        if not hand or size_of(hand | others) != 4 + size:
            return plain(kept, thrown)
        starters = (only(52) - 1) & ~hand & ~others
        for each in range(13):
            alike = starters & <Cards> 15 << 4 * each
            if alike:
                total += size_of(alike) * rank_points(hand | only(lowest(alike)))
        for suit in range(4):
            total += size_of(starters & of_suit(suit)) * (flush(hand, suit, False) + nobs(hand, suit))
        return <double> total / (48 - size)

    return compiled
