cimport cython

from bots.kit.helpers cimport number_of, set_of
from referee.fast cimport bits

cdef int _JACK
cdef double[182] _MEAN_CRIBS
cdef int[13] _REPLY_ORDER

cdef bits.Cards _with_rank(bits.Cards cards, int rank) noexcept
@cython.locals(first=int, second=int, place=int, rest=bits.Cards, crib=bits.Cards)
cdef double _mean_crib(bits.Cards thrown) except -1
@cython.locals(hands=cython.longlong, taken=int)
cdef long long _hands_among(int cards, int held) noexcept
@cython.locals(
    pegs=int[13], most=int, rank=int, points=int, place=int, harmless=int, hands=double,
    lacks_better=double, lacks_this_too=double, mean=double,
)
cdef double _mean_reply(bits.Card* pile, int size, int count, bits.Cards unseen, int held) except -1
cdef double _rivals_share(int players) noexcept
@cython.locals(
    seat=int, players=int, player=int, replier=int, step=int, size=int, count=int, card=int,
    seen=bits.Cards, unseen=bits.Cards, held=int[4], pile=cython.uchar[16], is_partner=bint,
    share=double, most=double, reply=double, worth=double,
)
cdef _best_play(request)
@cython.locals(hand=bits.Cards, thrown=bits.Cards, share=double, most=double, worth=double)
cdef _best_throw(request)
