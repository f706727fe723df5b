# Writing text. Each `put` gives the place after what it wrote, within what `Text.line` promised.

cdef enum:
    MAX_LINE = 1024  # no line that is written here reaches 600 bytes


cdef inline str ascii_text(const char* text, Py_ssize_t size):
    """These bytes are known to be ASCII."""
    cdef str made = PyUnicode_New(size, 127)
    memcpy(<char*> characters(made), text, size)
    return made


@cython.final
cdef class Text:
    cdef char* data
    cdef Py_ssize_t size, capacity

    def __dealloc__(self):
        PyMem_Free(self.data)

    cdef char* line(self, Py_ssize_t more=0) except NULL:
        """Where to write next, with room for MAX_LINE and `more` bytes. Follow it with `end`."""
        cdef Py_ssize_t needed = self.size + MAX_LINE + more
        cdef char* grown
        if needed > self.capacity:
            grown = <char*> PyMem_Realloc(self.data, 2 * needed)
            if not grown:
                raise MemoryError
            self.data, self.capacity = grown, 2 * needed
        return self.data + self.size

    cdef inline void end(self, char* at) noexcept:
        self.size = at - self.data

    cdef str take_str(self):
        size, self.size = self.size, 0
        return ascii_text(self.data, size) if size else ""

    cdef bytes take_bytes(self):
        size, self.size = self.size, 0
        return self.data[:size]


cdef inline char* put_bytes(char* at, const char* text, size_t size) noexcept:
    memcpy(at, text, size)
    return at + size


cdef inline char* put(char* at, const char* text) noexcept:
    return put_bytes(at, text, strlen(text))


# Lengths differ at random, so a short text is copied whole from a table, spare bytes and all. That
# leaves the processor no branch to guess.
cdef struct Word:
    char[7] letters
    uint8_t size


cdef Word word_of(bytes text):
    cdef Word word
    memset(&word, 0, sizeof(Word))
    word.size = len(text)
    memcpy(word.letters, <const char*> text, word.size)
    return word


cdef inline char* put_word(char* at, const Word* word) noexcept:
    memcpy(at, word, sizeof(Word))
    return at + word.size


cdef Word[1000] NUMBERS, THREE_DIGITS
for _number in range(1000):
    NUMBERS[_number] = word_of(str(_number).encode())
    THREE_DIGITS[_number] = word_of(str(_number).zfill(3).encode())


cdef char* put_large_number(char* at, uint64_t number) noexcept:
    return put_word(put_number(at, number // 1000), &THREE_DIGITS[number % 1000])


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
