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


cdef inline char* put_number(char* at, uint64_t number) noexcept:
    cdef int size = 1
    cdef uint64_t limit = 10
    if number < 10:
        at[0] = c"0" + number
        return at + 1
    while number >= limit and size < 20:
        size, limit = size + 1, 10 * limit
    for index in range(size - 1, -1, -1):
        at[index], number = c"0" + number % 10, number // 10
    return at + size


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
