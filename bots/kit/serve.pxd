from bots.kit.fields cimport optional_field

cdef double _HOLD

cpdef str reply_line(request, move)
cpdef str _answer(bot, request)
