cimport cython

from referee.fast cimport bits

cdef object CountReset, Played, SaidGo, View, THROW, PLAY, OVER
cdef int KEPT, MAX_COUNT, MAX_TARGET, _MOST_EVENTS
cdef list _EVENTS


@cython.final
@cython.freelist(2)
cdef class SeatView:
    cdef public int players, target, deal, dealer, seat, turn, starter, count, events, played
    cdef public int pile_size
    cdef public bint is_over
    cdef public bits.Cards hand, thrown, legal
    cdef public int[4] scores
    cdef readonly unsigned char[16] plays
    cdef readonly unsigned char[46] history

    cdef void note(self, int seat, int what)
    cpdef bits.Cards laid_by(self, int seat) noexcept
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
cdef bits.Cards _set_of(names) except? 0
cdef _event(int seat, int what, int points)
cdef void _check_size(str what, bits.Cards cards, int size)
