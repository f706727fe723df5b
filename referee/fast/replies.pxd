# What `replies.pyx` gives to other compiled modules.

from referee.fast.cards cimport Cards
from referee.fast.game cimport Game

cdef Cards read_reply(str line, const Game* game, const char* token, bint needs_token) except? 0
