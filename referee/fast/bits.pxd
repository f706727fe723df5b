# What `bits.py` describes, for compiled modules.

from cpython.unicode cimport PyUnicode_READ_CHAR

from referee.fast.cards cimport (
    NAMES, NO_CARD, Card, Cards, card_of, lowest, names_in, names_of, of_suit, only, rank,
    read_card, set_of, size_of, value,
)
from referee.fast.game cimport GO, RESET
from referee.fast.scoring cimport (
    flush, mean_show, nobs, play_points, playable, rank_points, show_points,
)


cdef inline Cards of_rank(int rank) noexcept:
    return <Cards> 15 << 4 * rank


cdef inline int suit_points(Cards hand, int suit) noexcept:
    return flush(hand, suit, False) + nobs(hand, suit)


cdef inline int card_at(str text, Py_ssize_t start) noexcept:
    cdef char[2] letters
    if start + 2 > len(text):
        return NO_CARD
    letters[0] = min(<unsigned> PyUnicode_READ_CHAR(text, start), 127)
    letters[1] = min(<unsigned> PyUnicode_READ_CHAR(text, start + 1), 127)
    return read_card(letters)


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
