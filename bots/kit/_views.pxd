# What `_views.pyx` gives to other compiled modules.

from referee.fast.game cimport Deal, Game

cdef bint read_request(Game* game, Deal* deal, bint playing, object line, object target) noexcept
