# What `numbered.pyx` gives to other compiled modules.

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from referee.fast.blake2 cimport Hasher
from referee.fast.cards cimport Cards
from referee.fast.deck cimport Pack
from referee.fast.game cimport Deal, DealtCards, Game
from referee.fast.seat_view cimport SeatView
from referee.fast.tables cimport Table


@cython.final
cdef class OneDeal:
    cdef Game game
    cdef Deal only_deal
    cdef DealtCards cards

    cpdef void give(self, int seat, Cards cards)
    cpdef void deal(self, int players, int dealer, Cards starter, Cards extra)
    cpdef void take_scores(self, SeatView view)
    cpdef int turn(self) noexcept
    cpdef void see(self, int seat, SeatView view)
    cpdef void move(self, Cards cards)
    cpdef int pegged(self, int seat) except -1


@cython.final
cdef class PackGame:
    cdef Table table
    cdef Pack pack
    cdef Hasher for_cards, for_chance
    cdef short[4] scores
    cdef int dealer  # or -1 to cut for it
    cdef tuple made_with

    cdef void deal(self, int dealer)
    cpdef void start(self, uint64_t number)
    cpdef int turn(self) noexcept
    cpdef void see(self, int seat, SeatView view)
    cpdef bint try_move(self, Cards cards) except -1
    cpdef uint32_t random(self) noexcept
    cpdef str request(self)
    cpdef list results(self, int seat)
