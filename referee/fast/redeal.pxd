# What `redeal.pyx` gives to other compiled modules.

from libc.stdint cimport uint32_t, uint64_t

from referee.fast.cards cimport Card, Cards
from referee.fast.game cimport DealtCards, Game

cdef struct Seen:
    # A view, of which nothing is trusted but that its numbers are within their arrays.
    int players, seat, turn, dealer, played, pile_size
    bint throwing
    Cards hand, thrown, unseen
    Card starter
    Card[16] plays
    Cards[4] laid
    int[4] ruled_out

cdef int seat_of(object number, int players) except -1
cdef int read_view(Seen* seen, object view, int players) except -1
cdef bint redeal(const Seen* seen, uint64_t* chance, DealtCards* cards, Cards* thrown) noexcept
cdef bint lead_to(const Seen* seen, Game* game, const Cards* thrown) noexcept


cdef inline uint32_t below(uint64_t* chance, uint32_t size) noexcept:
    chance[0] = chance[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return (chance[0] >> 32) * size >> 32
