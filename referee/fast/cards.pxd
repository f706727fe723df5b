# What `cards.pyx` gives to other compiled modules.

from libc.stdint cimport uint8_t, uint64_t

ctypedef uint8_t Card

ctypedef uint64_t Cards

cdef extern from *:
    """
    #define is_ascii(text) PyUnicode_IS_ASCII(text)
    #define characters(text) ((const char *) PyUnicode_DATA(text))
    """
    bint is_ascii(object text)
    const char* characters(object text)
    int lowest "__builtin_ctzll"(uint64_t cards) nogil

cdef enum:
    NO_CARD = 255
    JACK = 10  # ranks count from 0 here

cdef Cards ALL_CARDS
cdef tuple NAMES
cdef char[52][2] SPELLINGS
cdef uint8_t[256] RANK_OF_LETTER
cdef uint8_t[256] SUIT_OF_LETTER

cdef int read_cards(object names, Card* cards, int most) except -2
cdef Cards set_of(object names, int size) except? 0
cdef tuple names_of(Cards cards)
cdef tuple names_in(const Card* row, int first, int end)


cdef inline int rank(Card card) noexcept:
    return card >> 2


cdef inline int value(Card card) noexcept:
    return min(rank(card) + 1, 10)


cdef inline Cards only(Card card) noexcept:
    return <Cards> 1 << card


cdef inline int size_of(uint64_t bits) noexcept:
    """Compilers make this one instruction where they may, and their builtin a call where not."""
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline Cards of_suit(Card card) noexcept:
    """All thirteen cards of this card's suit."""
    return <Cards> 0x1111111111111 << (card & 3)


cdef inline Card take_lowest(Cards* cards) noexcept:
    cdef Card card = lowest(cards[0])
    cards[0] ^= only(card)
    return card


cdef inline Card read_card(const char* two_letters) noexcept:
    cdef uint8_t its_rank = RANK_OF_LETTER[<uint8_t> two_letters[0]]
    cdef uint8_t its_suit = SUIT_OF_LETTER[<uint8_t> two_letters[1]]
    return NO_CARD if its_rank == NO_CARD or its_suit == NO_CARD else 4 * its_rank + its_suit


cdef inline Card card_of(object name) noexcept:
    if not isinstance(name, str) or not is_ascii(name) or len(<str> name) != 2:
        return NO_CARD
    return read_card(characters(name))
