cimport cython
from libc.stdint cimport int64_t

from referee.fast cimport bits


@cython.final
@cython.freelist(2)
cdef class Cursor:
    cdef str line, key, _ascii
    cdef const char* _letters
    cdef Py_ssize_t start, end, _size
    cdef bint _is_first

    cdef bint find(self, str key) except -1
    cdef void require(self, str key)
    cdef bint next_item(self) noexcept
    cdef void whole_value(self) noexcept
    cdef str text(self)
    cdef str value_of(self, str key)
    @cython.locals(is_short=bint)
    cdef int card(self, int offset) noexcept
    @cython.locals(number=int64_t, digit=int, is_whole=bint)
    cdef int64_t number(self) except -1
    cdef int64_t number_of(self, str key) except -1
    @cython.locals(seat=int)
    cdef int seat(self) noexcept
    cdef bint is_go(self) noexcept


cpdef str optional_field(str line, str key)
cpdef str text_field(str line, str key)
cpdef int64_t number_field(str line, str key) except -1
cpdef list list_field(str line, str key)
cpdef list played_field(str line, str key)
