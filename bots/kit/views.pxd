cimport cython

from bots.kit.fields cimport Cursor
from referee.fast cimport bits
from referee.fast.seat_view cimport SeatView

cdef dict _RULES
cdef int MAX_TARGET, _LARGE
cdef tuple _COUNTS

cpdef read_view(bint playing, str line, int target)
cpdef void read_request(SeatView view, bint playing, str line, int target)
cdef void _read_scores(SeatView view, Cursor cursor)
cdef void _read_play(SeatView view, Cursor cursor)
@cython.locals(card=int)
cdef void _read_history(SeatView view, Cursor cursor)
cdef bits.Cards _cards(Cursor cursor) except? 0
cdef bits.Cards _cards_as_typed(str text, str key) except? 0
cdef void _check_agrees(str given, str name, str expected, str source)
