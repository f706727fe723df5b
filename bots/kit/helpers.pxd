cimport cython

from referee.fast cimport bits

cpdef int number_of(name) except -1
cpdef bits.Cards set_of(names) except? 0
@cython.locals(laid=cython.uchar[16], size=int)
cpdef int pegging_points(pile, card) except -1
cpdef bits.Cards draw(bits.Cards pool, int size, unsigned int number) except? 0
