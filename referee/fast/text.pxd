# What `text.pyx` gives to other compiled modules.

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, strlen

from referee.fast.cards cimport SPELLINGS, Card, Cards, characters, take_lowest

cdef extern from *:
    str PyUnicode_New(Py_ssize_t size, Py_UCS4 highest)

cdef enum:
    MAX_LINE = 1024  # no line that is written here reaches 600 bytes

# Lengths differ at random, so a short text is copied whole from a table, spare bytes and all. That
# leaves the processor no branch to guess.
cdef struct Word:
    char[7] letters
    uint8_t size

cdef Word[1000] NUMBERS

cdef Word word_of(bytes text)
cdef char* put_large_number(char* at, uint64_t number) noexcept


@cython.final
cdef class Text:
    cdef char* data
    cdef Py_ssize_t size, capacity

    cdef char* line(self, Py_ssize_t more=*) except NULL
    cdef void end(self, char* at) noexcept
    cdef str take_str(self)
    cdef bytes take_bytes(self)


cdef inline str ascii_text(const char* text, Py_ssize_t size):
    """These bytes are known to be ASCII."""
    cdef str made = PyUnicode_New(size, 127)
    memcpy(<char*> characters(made), text, size)
    return made


cdef inline char* put_bytes(char* at, const char* text, size_t size) noexcept:
    memcpy(at, text, size)
    return at + size


cdef inline char* put(char* at, const char* text) noexcept:
    return put_bytes(at, text, strlen(text))


cdef inline char* put_word(char* at, const Word* word) noexcept:
    memcpy(at, word, sizeof(Word))
    return at + word.size


cdef inline char* put_number(char* at, uint64_t number) noexcept:
    return put_word(at, &NUMBERS[number]) if number < 1000 else put_large_number(at, number)


cdef inline char* put_scores(char* at, const short* scores, int players) noexcept:
    for seat in range(players):
        at = put(put_number(at, scores[seat]), ",")
    return at - 1


cdef inline char* put_card(char* at, Card card) noexcept:
    return put_bytes(at, SPELLINGS[card], 2)


cdef inline char* put_row(char* at, const Card* cards, int size, char gap) noexcept:
    for index in range(size):
        at = put_bytes(put_card(at, cards[index]), &gap, 1)
    return at - 1 if size else at


cdef inline char* put_cards(char* at, Cards cards, char gap) noexcept:
    if not cards:
        return at
    while cards:
        at = put_bytes(put_card(at, take_lowest(&cards)), &gap, 1)
    return at - 1
