# What `blake2.pyx` gives to other compiled modules.

from libc.stdint cimport uint8_t, uint64_t

cdef struct Hasher:
    uint64_t[8] state
    uint64_t counted  # bytes

cdef void compress(Hasher* hasher, const char* text, int size, bint last) noexcept
cdef Hasher new_hasher(int digest_size, bytes key, bytes person) except *
cdef char* put_hex(char* at, Hasher hasher, int size) noexcept


cdef inline Hasher hashed(Hasher hasher, const char* label, const char* end) noexcept:
    compress(&hasher, label, end - label, True)
    return hasher


cdef inline uint8_t digest_byte(const Hasher* hasher, int index) noexcept:
    return hasher.state[index // 8] >> 8 * (index % 8) & 255
