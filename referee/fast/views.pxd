# What `views.pyx` gives to other compiled modules.

from referee.fast.game cimport Game
from referee.fast.seat_view cimport SeatView

cdef tuple PHASES

cdef void fill_view(const Game* game, int seat, SeatView view) noexcept
cdef object view_of(const Game* game, object rules, int seat)
