# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
# cython: infer_types=True
"""The compiled module. Its parts follow the rule book's files, and use its names."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc, PyMem_Realloc
from cpython.sequence cimport PySequence_Fast_GET_ITEM, PySequence_Fast_GET_SIZE
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, memmove, memset, strlen

cdef extern from *:
    """
    #define is_ascii(text) PyUnicode_IS_ASCII(text)
    #define characters(text) ((const char *) PyUnicode_DATA(text))
    """
    str PyUnicode_New(Py_ssize_t size, Py_UCS4 highest)
    bint is_ascii(object text)
    const char* characters(object text)
    int lowest "__builtin_ctzll"(uint64_t cards) nogil
    unsigned long SOURCE_DIGEST

BUILT_FROM = SOURCE_DIGEST

include "cards.pxi"
include "scoring.pxi"
include "game.pxi"
include "text.pxi"
include "blake2.pxi"
include "deck.pxi"
include "lines.pxi"
include "replies.pxi"
include "tables.pxi"
include "counting.pxi"
include "fields.pxi"
include "sums.pxi"
include "episodes.pxi"
include "redeal.pxi"
include "fast_game.pxi"
