cimport cython

from bots.champion.judgement cimport MoveChances
from bots.champion.multiplayer.plays cimport MultiplayerPlays
from bots.champion.multiplayer.throws cimport MultiplayerThrows
from bots.champion.plays cimport Plays
from bots.champion.search.tree cimport Search
from bots.champion.throws cimport Throws
from bots.kit.views cimport read_request
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef int KEPT, SKUNK_MARGIN, TARGET
cdef double _DECIDED, _FOR_POINTS


@cython.final
cdef class Judge:
    cdef readonly Throws throws
    cdef Plays _plays
    cdef public Search search
    cdef object _multiplayer
    cdef dict _by_players
    cdef int _players
    cdef MultiplayerThrows _multiplayer_throws
    cdef MultiplayerPlays _multiplayer_plays
    cdef SeatView _view
    cdef MoveChances _found, _level

    cpdef void prepare(self, int players)
    @cython.locals(each=int, lowest=double)
    cpdef dict chances(self, view)
    cpdef tuple answer(self, bint playing, str line, int target)
    cpdef bits.Cards best_move(self, SeatView view) except 0
    cdef void _weigh(self, SeatView view, MoveChances found, bint may_search)
    @cython.locals(is_exact=bint)
    cdef void _tip_if_decided(self, SeatView view, MoveChances found)
    @cython.locals(scores=int[4])
    cdef void _weigh_as_if_level(self, SeatView view, MoveChances found)


cdef int _played_by_others(SeatView view) noexcept
cdef bint _both_have_played(SeatView view) noexcept
cdef bint _is_for_a_skunk(SeatView view, MoveChances found) noexcept
