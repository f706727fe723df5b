# What `deck.pyx` gives to other compiled modules.

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from referee.fast.blake2 cimport Hasher
from referee.fast.game cimport DealtCards

cdef enum:
    SEED = 24  # letters
    TOKEN = 16
    MAX_LABEL = 96

cdef struct Deck:
    Hasher hasher
    int players
    uint64_t round_number
    int pack

cdef struct Shuffle:
    DealtCards cards
    uint32_t[16] randoms

cdef int cut_for_deal(const Deck* deck) noexcept
cdef DealtCards dealt_cards(const Deck* deck, int number) noexcept
cdef void draw_randoms(const char* seed, int deal, uint32_t* randoms) noexcept
cdef void put_token(char* at, const char* seed, uint64_t game, int seat) noexcept


@cython.final
cdef class Pack:
    cdef int players, first_dealer, shuffled
    cdef uint64_t round_number, pack
    cdef Deck deck
    cdef char[SEED] seed
    cdef Shuffle[16] shuffles  # the first deals, which are all that most games have

    cdef void open(self, int players, Hasher deck, Hasher chance, uint64_t round_number, int pack) noexcept
    cdef Shuffle deal(self, int number) noexcept
    cdef Shuffle shuffle(self, int number) noexcept
