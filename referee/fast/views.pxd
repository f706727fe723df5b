# What `views.pyx` gives to other compiled modules.

from referee.fast.game cimport Game

cdef tuple PHASES

cdef object view_of(const Game* game, object rules, int seat)
