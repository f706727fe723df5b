"""Compiled `Deck` and `Randoms`: the same shuffles and `random` numbers, from the same hashes."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memmove, memset

from referee.fast.blake2 cimport Hasher, digest_byte, hashed, new_hasher, put_hex
from referee.fast.cards cimport NO_CARD, Card, only, rank
from referee.fast.game cimport DealtCards
from referee.fast.text cimport put, put_bytes, put_number

cdef Hasher FOR_TOKENS = new_hasher(TOKEN // 2, b"", b""), FOR_RANDOMS = new_hasher(64, b"", b"")


cdef void draw(Hasher digest, Card* drawn, int size) noexcept:
    """The 160-bit number is divided in five parts of 32 bits, for five cards at a time."""
    cdef uint32_t[5] number
    cdef Card[52] left
    cdef uint64_t rest, ways
    cdef uint32_t picks = 0, pick
    cdef int index, part
    for index in range(20):
        number[index // 4] = (number[index // 4] << 8 if index % 4 else 0) | digest_byte(&digest, index)
    for index in range(52):
        left[index] = index
    for index in range(size):
        if index % 5 == 0:
            rest, ways = 0, 1
            for part in range(5):
                ways *= 52 - index - part
            for part in range(5):
                rest = rest << 32 | number[part]
                number[part], rest = rest // ways, rest % ways
            picks = rest
        picks, pick = picks // (52 - index), picks % (52 - index)
        drawn[index] = left[pick]
        memmove(&left[pick], &left[pick + 1], 51 - index - pick)


cdef char* put_name(char* at, const Deck* deck) noexcept:
    return put_number(put(put_number(at, deck.round_number), " "), deck.pack)


cdef void draw_for(const Deck* deck, const char* purpose, int number, Card* drawn, int size) noexcept:
    cdef char[MAX_LABEL] label
    cdef char* end = put_number(put(put_name(label, deck), purpose), number)
    draw(hashed(deck.hasher, label, end), drawn, size)


cdef int cut_for_deal(const Deck* deck) noexcept:
    cdef Card[4] cut
    cdef int[4] seats = [0, 1, 2, 3]
    cdef int tied = deck.players, cuts = 0, cutting, low, index
    while tied > 1:
        cuts, cutting, tied, low = cuts + 1, tied, 0, 13
        draw_for(deck, " cut ", cuts, cut, cutting)
        for index in range(cutting):
            if rank(cut[index]) < low:
                low, tied = rank(cut[index]), 0
            if rank(cut[index]) == low:
                seats[tied] = seats[index]
                tied += 1
    return seats[0]


cdef DealtCards dealt_cards(const Deck* deck, int number) noexcept:
    cdef DealtCards cards
    cdef Card[21] drawn
    cdef int size = 6 if deck.players == 2 else 5, held = deck.players * size, seat, index
    memset(&cards, 0, sizeof(cards))
    draw_for(deck, " deal ", number, drawn, held + (2 if deck.players == 3 else 1))
    for seat in range(deck.players):
        for index in range(seat * size, (seat + 1) * size):
            cards.hands[seat] |= only(drawn[index])
    cards.starter = drawn[held]
    cards.extra = drawn[held + 1] if deck.players == 3 else NO_CARD
    return cards


cdef void draw_randoms(const char* seed, int deal, uint32_t* randoms) noexcept:
    cdef char[MAX_LABEL] label
    cdef char* end = put_number(put(put_bytes(label, seed, SEED), " deal "), deal)
    cdef Hasher numbers = hashed(FOR_RANDOMS, label, end)
    for index in range(16):
        randoms[index] = <uint32_t> (numbers.state[index // 2] >> 32 * (index % 2))


cdef void put_token(char* at, const char* seed, uint64_t game, int seat) noexcept:
    cdef char[MAX_LABEL] label
    cdef char* end = put_number(put(put_bytes(label, seed, SEED), " game "), game)
    put_hex(at, hashed(FOR_TOKENS, label, put_number(put(end, " "), seat)), TOKEN // 2)


@cython.final
cdef class Pack:
    """What mirrored games share."""

    cdef void open(self, int players, Hasher deck, Hasher chance, uint64_t round_number, int pack) noexcept:
        cdef char[MAX_LABEL] label
        self.players, self.round_number, self.pack = players, round_number, pack
        self.deck = Deck(deck, players, round_number, pack)
        put_hex(self.seed, hashed(chance, label, put_name(label, &self.deck)), SEED // 2)
        self.first_dealer = cut_for_deal(&self.deck)

    cdef Shuffle deal(self, int number) noexcept:
        if number > 16:
            return self.shuffle(number)
        while self.shuffled < number:
            self.shuffles[self.shuffled] = self.shuffle(self.shuffled + 1)
            self.shuffled += 1
        return self.shuffles[number - 1]

    cdef Shuffle shuffle(self, int number) noexcept:
        cdef Shuffle made
        made.cards = dealt_cards(&self.deck, number)
        draw_randoms(self.seed, number, made.randoms)
        return made
