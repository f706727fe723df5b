# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""The compiled module. Its parts follow the rule book's files, and use its names."""

from cpython.list cimport PyList_GET_ITEM
from cpython.mem cimport PyMem_Free, PyMem_Malloc, PyMem_Realloc
from cpython.unicode cimport PyUnicode_DecodeASCII
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, memmove, memset, strlen

cdef extern from *:
    """
    #define is_ascii(text) PyUnicode_IS_ASCII(text)
    #define characters(text) ((const char *) PyUnicode_DATA(text))
    """
    bint is_ascii(object text)
    const char* characters(object text)
    int size_of "__builtin_popcountll"(uint64_t cards) nogil
    int lowest "__builtin_ctzll"(uint64_t cards) nogil
    unsigned long SOURCE_DIGEST

BUILT_FROM = SOURCE_DIGEST

include "cards.pxi"
include "scoring.pxi"
include "game.pxi"
include "deck.pxi"
include "text.pxi"
include "lines.pxi"
include "replies.pxi"
include "tables.pxi"
include "counting.pxi"
include "fields.pxi"
