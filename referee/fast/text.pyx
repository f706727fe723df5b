"""Writing text. Each `put` gives the place after what it wrote, within what `Text.line` promised."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset


@cython.final
cdef class Text:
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

    cdef void end(self, char* at) noexcept:
        self.size = at - self.data

    cdef str take_str(self):
        size, self.size = self.size, 0
        return ascii_text(self.data, size) if size else ""

    cdef bytes take_bytes(self):
        size, self.size = self.size, 0
        return self.data[:size]


cdef Word word_of(bytes text):
    cdef Word word
    memset(&word, 0, sizeof(Word))
    word.size = len(text)
    memcpy(word.letters, <const char*> text, word.size)
    return word


cdef Word[1000] THREE_DIGITS
for _number in range(1000):
    NUMBERS[_number] = word_of(str(_number).encode())
    THREE_DIGITS[_number] = word_of(str(_number).zfill(3).encode())


cdef char* put_large_number(char* at, uint64_t number) noexcept:
    return put_word(put_number(at, number // 1000), &THREE_DIGITS[number % 1000])
