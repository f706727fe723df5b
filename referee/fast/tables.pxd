# What `tables.pyx` gives to other compiled modules.

from libc.stdint cimport uint32_t

from referee.fast.cards cimport Cards, size_of
from referee.fast.deck cimport TOKEN, Pack
from referee.fast.game cimport THROW, Game
from referee.fast.text cimport Text

cdef struct Table:
    Game game
    uint32_t[16] randoms  # of this deal
    char[4][TOKEN] tokens
    int[4] bots, deals_told, replies  # by seat
    double[4] seconds


cdef class Tables:
    cdef Table* tables
    cdef bytearray due  # for each game, 4 times the bot on turn plus its seat, or NOBODY
    cdef Py_ssize_t size, finished
    cdef readonly object rules
    cdef readonly list fixtures
    cdef list bots, packs, indices
    cdef dict comments  # by game, deal, and the cards of the move
    cdef Text text

    cdef int seat(self, Py_ssize_t index, int target, number, seats, Pack pack) except -1
    cdef int note_turn(self, Py_ssize_t index) noexcept
    cdef int deal(self, Py_ssize_t index, int dealer) except -1
    cdef Table* table(self, Py_ssize_t index, int seat=*) except NULL
    cdef int make(self, Py_ssize_t index, Cards cards, comment) except -1
    cdef bytes deals(self, const Game* game, dict comments)


cdef inline uint32_t random_of(const Table* table) noexcept:
    cdef int seat = table.game.turn
    cdef int choice = 0 if table.game.phase == THROW else (5 - size_of(table.game.hands[seat])) & 3
    return table.randoms[4 * seat + choice] >> 1
