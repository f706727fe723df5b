"""Compiled `cribbage/cards.py`. A card is its place in `DECK`, and a set has a bit for each."""

from referee.cribbage.cards import DECK

from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Fast_GET_ITEM, PySequence_Fast_GET_SIZE
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.string cimport memset

ALL_CARDS = (<Cards> 1 << 52) - 1
NAMES = DECK
memset(RANK_OF_LETTER, NO_CARD, 256)
memset(SUIT_OF_LETTER, NO_CARD, 256)
for _place, _name in enumerate(DECK):
    SPELLINGS[_place][0], SPELLINGS[_place][1] = _name.encode()
    RANK_OF_LETTER[ord(_name[0])], SUIT_OF_LETTER[ord(_name[1])] = divmod(_place, 4)


cdef int read_cards(object names, Card* cards, int most) except -2:
    """Gives how many there are, or -1 unless they are a short list or tuple of cards."""
    if type(names) is not list and type(names) is not tuple:
        return -1
    cdef Py_ssize_t size = PySequence_Fast_GET_SIZE(names), index
    if size > most:
        return -1
    for index in range(size):
        cards[index] = card_of(<object> PySequence_Fast_GET_ITEM(names, index))
        if cards[index] == NO_CARD:
            return -1
    return size


cdef Cards set_of(object names, int size) except? 0:
    """Empty unless these are that many different cards."""
    cdef Card[6] cards
    cdef Cards found = 0
    if read_cards(names, cards, 6) != size:
        return 0
    for index in range(size):
        found |= only(cards[index])
    return found if size_of(found) == size else 0


cdef tuple names_of(Cards cards):
    cdef Card[64] row
    cdef int size = 0
    while cards:
        row[size], size = take_lowest(&cards), size + 1
    return names_in(row, 0, size)


cdef tuple names_in(const Card* row, int first, int end):
    cdef tuple names = PyTuple_New(end - first)
    for place in range(end - first):
        name = NAMES[row[first + place]]
        Py_INCREF(name)
        PyTuple_SET_ITEM(names, place, name)
    return names
