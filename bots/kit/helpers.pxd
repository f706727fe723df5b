cimport cython

from referee.fast cimport bits

@cython.locals(laid=cython.uchar[16], size=int)
cpdef int pegging_points(pile, card) except -1
@cython.locals(five=bits.Cards, free=bits.Cards)
cpdef int rank_points(cards) except -1
cpdef bits.Cards draw(bits.Cards pool, int size, unsigned int number) except? 0
