cimport cython

from referee.fast cimport bits
from referee.fast.cards cimport Cards

@cython.locals(laid=cython.uchar[16], size=int)
cpdef int pegging_points(pile, card) except -1

@cython.locals(five=Cards, free=Cards)
cpdef int rank_points(cards) except -1

cpdef Cards draw(Cards pool, int size, unsigned int number) except? 0
