cimport cython

from bots.kit.fields cimport Cursor, cursor_in, optional_field
from referee.fast cimport bits
from referee.fast.cards cimport Cards
from referee.fast.seat_view cimport SeatView

cdef dict _RULES
cdef int MAX_TARGET, _LARGE
cdef long long _FULL_ROW

cpdef read_view(bint playing, str line, int target)
cpdef void read_request(SeatView view, bint playing, str line, int target)
cdef void _read_scores(SeatView view, Cursor cursor)

@cython.locals(pile=cython.longlong)
cdef void _read_play(SeatView view, Cursor cursor)

@cython.locals(card=int)
cdef void _read_history(SeatView view, Cursor cursor)

cdef Cards _cards(Cursor cursor) except? 0
cdef Cards _cards_as_typed(str text, str key) except? 0

@cython.locals(number=int, digit=int)
cdef int _small_number(Cursor cursor) noexcept

cdef long long _row_of_cards(Cursor cursor) noexcept
cdef long long _pile_of(SeatView view) noexcept
cdef long long _with_card(long long row, int card) noexcept
cdef void _check_agrees(str line, str key, str expected, str source)
