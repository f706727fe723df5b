"""This mirrors `fields.py`, to which it hands whatever is missing or odd."""

from bots.kit import fields

from libc.stdint cimport uint64_t
from libc.string cimport memchr, memcmp

from referee.fast.cards cimport NAMES, NO_CARD, Card, characters, is_ascii, read_card
from referee.fast.text cimport ascii_text

cdef struct Span:
    const char* text  # NULL if there is no such field
    Py_ssize_t size


cdef Span find_field(object line, object key) except *:
    """The text after `key`, which ends in `=`, up to the next space."""
    if type(line) is not str or type(key) is not str or not is_ascii(line) or not is_ascii(key):
        return Span(NULL, 0)
    cdef const char* start = characters(line)
    cdef const char* end = start + len(<str> line)
    cdef const char* at = start
    cdef const char* space
    cdef Py_ssize_t size = len(<str> key)
    while True:
        at = <const char*> memchr(at, c"=", end - at)
        if not at:
            return Span(NULL, 0)
        at += 1
        if at - start < size or (size > 1 and (at - 2)[0] != characters(key)[size - 2]):
            continue
        if not memcmp(at - size, characters(key), size):
            space = <const char*> memchr(at, c" ", end - at)
            return Span(at, (space if space else end) - at)


def text_field(line, key):
    cdef Span found = find_field(line, key)
    return ascii_text(found.text, found.size) if found.text else fields.text_field(line, key)


def optional_field(line, key):
    cdef Span found = find_field(line, key)
    return ascii_text(found.text, found.size) if found.text else fields.optional_field(line, key)


def number_field(line, key):
    cdef Span found = find_field(line, key)
    cdef uint64_t number = 0
    if not 0 < found.size < 19:
        return fields.number_field(line, key)
    for index in range(found.size):
        if not c"0" <= found.text[index] <= c"9":
            return fields.number_field(line, key)
        number = 10 * number + found.text[index] - c"0"
    return number


def cards_field(line, key):
    cdef Span found = find_field(line, key)
    cdef Py_ssize_t at
    cdef Card card
    if not found.text or (found.size and found.size % 3 != 2):
        return fields.cards_field(line, key)
    cards = []
    for at in range(0, found.size, 3):
        card = read_card(found.text + at)
        if card == NO_CARD or (at and found.text[at - 1] != c","):
            return fields.cards_field(line, key)
        cards.append(NAMES[card])
    return cards


def played_field(line, key):
    cdef Span found = find_field(line, key)
    cdef const char* at = found.text
    cdef Py_ssize_t left = found.size, size
    if not found.text:
        return fields.played_field(line, key)
    played = []
    while left > 0:
        size = 5 if left >= 5 and not memcmp(at, b"reset", 5) else 4
        if left < size or (left > size and at[size] != c",") or left == size + 1:
            return fields.played_field(line, key)
        if size == 4 and memcmp(at + 1, b":go", 3):
            if not c"0" <= at[0] <= c"9" or at[1] != c":" or read_card(at + 2) == NO_CARD:
                return fields.played_field(line, key)
            played.append((at[0] - c"0", NAMES[read_card(at + 2)]))
        elif at[0] == c",":
            return fields.played_field(line, key)
        at, left = at + min(size + 1, left), left - size - 1
    return played
