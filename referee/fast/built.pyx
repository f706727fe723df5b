"""What the engine was compiled from. The build makes this module only along with all the others."""

cdef extern from *:
    const char* SOURCES

BUILT_FROM = SOURCES.decode()
