# What `_encoding.pyx` gives to other compiled modules.

from referee.fast.cards cimport Cards
from referee.fast.game cimport Game, pile

cdef enum:
    ACTIONS = 21
    PAIRS = 15  # the first actions, which each name two places in the hand

cdef struct Observation:
    float[6][17] hand
    float[17] starter
    float[13] thrown
    float[4][13] played
    float[7][13] pile
    float count, playing
    float[4] dealer, needs, ruled_out
    float show
    float[ACTIONS] gain

cdef void list_actions(Cards hand, Cards* moves) noexcept
cdef void encode_position(const Game* game, int own, Observation* seen) noexcept
cdef void encode_actions(const Game* game, Observation* seen, char* mask) noexcept
