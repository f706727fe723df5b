# The kit's reading of requests. Whatever is missing or odd goes to the Python function.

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


def faster_text_field(plain):
    def compiled(line, key):
        cdef Span found = find_field(line, key)
        return ascii_text(found.text, found.size) if found.text else plain(line, key)

    return compiled


faster_optional_field = faster_text_field


def faster_number_field(plain):
    def compiled(line, key):
        cdef Span found = find_field(line, key)
        cdef uint64_t number = 0
        if not 0 < found.size < 19:
            return plain(line, key)
        for index in range(found.size):
            if not c"0" <= found.text[index] <= c"9":
                return plain(line, key)
            number = 10 * number + found.text[index] - c"0"
        return number

    return compiled


def faster_cards_field(plain):
    def compiled(line, key):
        cdef Span found = find_field(line, key)
        cdef Py_ssize_t at
        cdef Card card
        if not found.text or (found.size and found.size % 3 != 2):
            return plain(line, key)
        cards = []
        for at in range(0, found.size, 3):
            card = read_card(found.text + at)
            if card == NO_CARD or (at and found.text[at - 1] != c","):
                return plain(line, key)
            cards.append(NAMES[card])
        return cards

    return compiled


def faster_played_field(plain):
    def compiled(line, key):
        cdef Span found = find_field(line, key)
        cdef const char* at = found.text
        cdef Py_ssize_t left = found.size, size
        if not found.text:
            return plain(line, key)
        played = []
        while left > 0:
            size = 5 if left >= 5 and not memcmp(at, b"reset", 5) else 4
            if left < size or (left > size and at[size] != c",") or left == size + 1:
                return plain(line, key)
            if size == 4 and memcmp(at + 1, b":go", 3):
                if not c"0" <= at[0] <= c"9" or at[1] != c":" or read_card(at + 2) == NO_CARD:
                    return plain(line, key)
                played.append((at[0] - c"0", NAMES[read_card(at + 2)]))
            elif at[0] == c",":
                return plain(line, key)
            at, left = at + min(size + 1, left), left - size - 1
        return played

    return compiled


def faster_reply_line(plain):
    def compiled(request, move):
        cdef Card[2] cards = [card_of(move), NO_CARD]
        cdef int size = 1 if cards[0] != NO_CARD else read_cards(move, cards, 2)
        cdef char[64] reply
        cdef char* at
        line = request.line
        cdef Span token = find_field(line, " game=")
        if size < 1 or not 0 < token.size <= 32 or request.comment:
            return plain(request, move)
        at = put(reply, "play ") if characters(line)[0] == c"p" else put(reply, "discard ")
        at = put_bytes(put(put_row(at, cards, size, c" "), " game="), token.text, token.size)
        return ascii_text(reply, put(at, "\n") - reply)

    return compiled
