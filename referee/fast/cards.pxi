# A card is its place in `DECK`, and a set of cards has one bit for each.

from referee.cribbage import DECK

ctypedef uint8_t Card
ctypedef uint64_t Cards

cdef enum:
    NO_CARD = 255
    JACK = 10  # ranks count from 0 here

cdef Cards ALL_CARDS = (<Cards> 1 << 52) - 1
cdef tuple NAMES = DECK
cdef char[52][2] SPELLINGS
cdef uint8_t[256] RANK_OF_LETTER, SUIT_OF_LETTER

memset(RANK_OF_LETTER, NO_CARD, 256)
memset(SUIT_OF_LETTER, NO_CARD, 256)
for _place, _name in enumerate(DECK):
    SPELLINGS[_place][0], SPELLINGS[_place][1] = _name.encode()
    RANK_OF_LETTER[ord(_name[0])], SUIT_OF_LETTER[ord(_name[1])] = divmod(_place, 4)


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


cdef int read_cards(object names, Card* cards, int most) except -2:
    """Gives how many there are, or -1 unless they are a short list or tuple of cards."""
    if type(names) is not list and type(names) is not tuple:
        return -1
    cdef Py_ssize_t size = PySequence_Fast_GET_SIZE(names), index
    if size > most:
        return -1
    for index in range(size):
        cards[index] = card_of(<object> PySequence_Fast_GET_ITEM(names, index))
        if cards[index] == NO_CARD:
            return -1
    return size


cdef Cards set_of(object names, int size) except? 0:
    """Empty unless these are that many different cards."""
    cdef Card[6] cards
    cdef Cards found = 0
    if read_cards(names, cards, 6) != size:
        return 0
    for index in range(size):
        found |= only(cards[index])
    return found if size_of(found) == size else 0


cdef tuple names_of(Cards cards):
    names = []
    while cards:
        names.append(NAMES[take_lowest(&cards)])
    return tuple(names)
