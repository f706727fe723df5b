from bots.kit.fields cimport list_field, number_field, optional_field, played_field, text_field


cdef class _Message:
    cdef public str line
    cdef public object target
    cdef object _hello, __weakref__
    cdef dict __dict__


cdef class _Request(_Message):
    pass


cdef class Discard(_Request):
    pass


cdef class Play(_Request):
    pass


cdef class Result(_Message):
    pass
