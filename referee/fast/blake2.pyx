"""BLAKE2b (RFC 7693), for labels of under 128 bytes. `hashlib` would take a tenth of a run."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

cdef uint64_t[8] INITIAL = [
    0x6A09E667F3BCC908ULL, 0xBB67AE8584CAA73BULL, 0x3C6EF372FE94F82BULL, 0xA54FF53A5F1D36F1ULL,
    0x510E527FADE682D1ULL, 0x9B05688C2B3E6C1FULL, 0x1F83D9ABFB41BD6BULL, 0x5BE0CD19137E2179ULL,
]


cdef inline uint64_t little_endian(const uint8_t* data, int size) noexcept:
    cdef uint64_t word = 0
    for index in range(size):
        word |= <uint64_t> data[index] << 8 * index
    return word


cdef inline uint64_t rotated(uint64_t word, int bits) noexcept:
    return word >> bits | word << 64 - bits


cdef inline void mix(uint64_t* v, int a, int b, int c, int d, uint64_t x, uint64_t y) noexcept:
    v[a] += v[b] + x
    v[d] = rotated(v[d] ^ v[a], 32)
    v[c] += v[d]
    v[b] = rotated(v[b] ^ v[c], 24)
    v[a] += v[b] + y
    v[d] = rotated(v[d] ^ v[a], 16)
    v[c] += v[d]
    v[b] = rotated(v[b] ^ v[c], 63)


cdef uint64_t[10] ORDERS = [  # of the message's words in each round, from the lowest hex digit up
    0xFEDCBA9876543210ULL, 0x357B20C16DF984AEULL, 0x491763EADF250C8BULL, 0x8F04A562EBCD1397ULL,
    0xD386CB1EFA427509ULL, 0x91EF57D438B0A6C2ULL, 0xB8293670A4DEF15CULL, 0xA2684F05931CE7BDULL,
    0x5A417D2C803B9EF6ULL, 0x0DC3E9BF5167482AULL,
]


cdef void compress(Hasher* hasher, const char* text, int size, bint last) noexcept:
    cdef uint8_t[128] block
    cdef uint64_t[16] v, words
    cdef uint64_t order
    memset(block, 0, 128)
    memcpy(block, text, size)
    for index in range(16):
        words[index] = little_endian(&block[8 * index], 8)
    for index in range(8):
        v[index], v[index + 8] = hasher.state[index], INITIAL[index]
    hasher.counted += size if last else 128
    v[12] ^= hasher.counted
    v[14] = ~v[14] if last else v[14]
    for index in range(12):
        order = ORDERS[index if index < 10 else index - 10]
        mix(v, 0, 4, 8, 12, words[order & 15], words[order >> 4 & 15])
        mix(v, 1, 5, 9, 13, words[order >> 8 & 15], words[order >> 12 & 15])
        mix(v, 2, 6, 10, 14, words[order >> 16 & 15], words[order >> 20 & 15])
        mix(v, 3, 7, 11, 15, words[order >> 24 & 15], words[order >> 28 & 15])
        mix(v, 0, 5, 10, 15, words[order >> 32 & 15], words[order >> 36 & 15])
        mix(v, 1, 6, 11, 12, words[order >> 40 & 15], words[order >> 44 & 15])
        mix(v, 2, 7, 8, 13, words[order >> 48 & 15], words[order >> 52 & 15])
        mix(v, 3, 4, 9, 14, words[order >> 56 & 15], words[order >> 60])
    for index in range(8):
        hasher.state[index] ^= v[index] ^ v[index + 8]


cdef Hasher new_hasher(int digest_size, bytes key, bytes person) except *:
    cdef Hasher hasher
    if len(key) > 64 or len(person) > 8:
        raise ValueError("the key or the person is too long")
    hasher.state, hasher.counted = INITIAL, 0
    hasher.state[0] ^= 0x01010000 | len(key) << 8 | digest_size
    hasher.state[6] ^= little_endian(<const uint8_t*> <const char*> person, len(person))
    if key:
        compress(&hasher, key, len(key), False)
    return hasher


cdef char* put_hex(char* at, Hasher hasher, int size) noexcept:
    cdef const char* digits = b"0123456789abcdef"
    for index in range(size):
        at[2 * index] = digits[digest_byte(&hasher, index) // 16]
        at[2 * index + 1] = digits[digest_byte(&hasher, index) % 16]
    return at + 2 * size
