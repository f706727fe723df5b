cimport cython

from referee.fast cimport bits
from referee.fast.cards cimport Cards

cdef object CountReset, Played, SaidGo, View, THROW, PLAY, OVER
cdef int KEPT, MAX_COUNT, MAX_TARGET, _MOST_EVENTS
cdef list _EVENTS


@cython.final
cdef class SeatView:
    cdef public int players, target, deal, dealer, seat, turn, starter, count, events, played
    cdef public int pile_size
    cdef public bint is_over
    cdef public Cards hand, thrown, legal
    cdef public int scores[4]
    cdef readonly unsigned char plays[16]
    cdef readonly unsigned char history[46]

    cdef void note(self, int seat, int what)
    cpdef Cards laid_by(self, int seat) noexcept
    cdef int points_for(self, int card) noexcept
    cpdef void read(self, view)
    cpdef void read_choice(self, view)

    @cython.locals(is_sound=bint)
    cdef void check_scores(self)

    @cython.locals(played=int[4])
    cdef void check_choice(self, str history)
    cdef tuple _scores(self)
    cdef tuple pile(self)
    cdef tuple _history(self)

    @cython.locals(is_turned=bint)
    cpdef as_view(self, rules)

cdef int _seat(seat, int players) except -1
cdef Cards _set_of(names) except? 0
cdef _event(int seat, int what, int points)
cdef void _check_size(str what, Cards cards, int size)
