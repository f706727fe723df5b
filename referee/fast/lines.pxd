# What `lines.pyx` gives to other compiled modules.

from libc.stdint cimport uint32_t

from referee.fast.game cimport Deal, Game

cdef char* put_request(char* at, const Game* game, const char* token, uint32_t random) noexcept
cdef char* put_result(char* at, Game* game, int number, const char* token, int seat) noexcept
cdef char* put_deal(char* at, const Deal* deal, int players) noexcept
cdef tuple points_of_seat(const Game* game, int seat)
