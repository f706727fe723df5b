"""Read replies in their usual spelling, and leave the rest to `formats/replies.py`."""

from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp, strlen

from referee.fast.cards cimport NO_CARD, Card, Cards, characters, is_ascii, only, read_card
from referee.fast.deck cimport TOKEN
from referee.fast.game cimport THROW, Game, throw_size
from referee.fast.text cimport ascii_text


cdef bint printable(const char* text, Py_ssize_t size) noexcept:
    """ASCII, with no control characters but line feeds."""
    cdef uint8_t odd = 0
    for index in range(size):
        odd |= (<uint8_t> (text[index] - c" ") > c"~" - c" ") & (text[index] != c"\n")
    return not odd


def plain_lines(bytes data not None, Py_ssize_t at, Py_ssize_t wanted):
    cdef const char* text = data
    cdef const char* newline
    cdef Py_ssize_t size
    cdef list lines = []
    cdef bint all_printable = at == 0 and printable(text, len(data))  # one look for the usual batch
    while 0 <= at < len(data) and len(lines) < wanted and c"a" <= text[at] <= c"z":
        newline = <const char*> memchr(text + at, c"\n", min(len(data) - at, 202))
        if not newline:
            break
        size = newline - (text + at)
        if size < 2 or not (all_printable or printable(text + at, size)):
            break
        lines.append(ascii_text(text + at, size))
        at += size + 1
    return lines, at


cdef Cards read_reply(str line, const Game* game, const char* token, bint needs_token) except? 0:
    """The cards of a reply such as `play 9D game=TOKEN`, or none if it is spelt in any other way."""
    cdef const char* verb = "play"
    cdef int wanted = 1
    cdef Cards cards = 0
    cdef Card card
    if game.phase == THROW:
        verb, wanted = "discard", throw_size(game)
    cdef Py_ssize_t start = strlen(verb), end = start + 3 * wanted
    cdef bint has_token = len(line) == end + 6 + TOKEN
    if not is_ascii(line) or not (has_token or (len(line) == end and not needs_token)):
        return 0
    cdef const char* text = characters(line)
    if memcmp(text, verb, start):
        return 0
    if has_token and (memcmp(text + end, b" game=", 6) or memcmp(text + end + 6, token, TOKEN)):
        return 0
    while start < end:
        card = read_card(text + start + 1)
        if text[start] != c" " or card == NO_CARD:
            return 0
        cards |= only(card)
        start += 3
    return cards
