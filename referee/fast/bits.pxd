# What `bits.py` describes, for compiled modules.

from referee.fast.cards cimport (
    NAMES, NO_CARD, Card, Cards, card_of, characters, is_ascii, lowest, names_in, names_of,
    of_suit, only, rank, read_card, set_of, size_of, take_lowest, value,
)
from referee.fast.game cimport GO, RESET
from referee.fast.scoring cimport (
    flush, mean_show, nobs, play_points, playable, rank_points, ranks_that_fit, show_points,
)


cdef inline int list_cards(Cards cards, int* row) noexcept:
    cdef int size = 0
    while cards:
        row[size], size = take_lowest(&cards), size + 1
    return size


cdef inline Cards of_rank(int its_rank) noexcept:
    return <Cards> 15 << 4 * its_rank


cdef inline int suit_points(Cards hand, int suit) noexcept:
    return flush(hand, suit, False) + nobs(hand, suit)


cdef inline const char* letters(str text) noexcept:
    return characters(text)


cdef inline int card_at(const char* text, Py_ssize_t start) noexcept:
    return read_card(text + start)


cdef inline str name_of(int card):
    return <str> NAMES[card]


cdef inline int points_on(const Card* plays, int first, int end, Card card) noexcept:
    cdef Card[17] pile
    cdef int count = value(card), place
    for place in range(end - first):
        pile[place] = plays[first + place]
        count += value(pile[place])
    pile[end - first] = card
    return play_points(pile, end - first + 1, count)
