# The same shuffles and `random` numbers as `Deck` and `Randoms` give, from the same hashes.

from hashlib import blake2b

cdef object COPY = blake2b.copy, UPDATE = blake2b.update, DIGEST = blake2b.digest
cdef list DEAL_LABELS = [f" deal {number}".encode() for number in range(32)]


cdef void draw(bytes digest, Card* drawn, int size) noexcept:
    """The 160-bit number is divided in five parts of 32 bits, for five cards at a time."""
    cdef const uint8_t* data = <const uint8_t*> <const char*> digest
    cdef uint32_t[5] number
    cdef Card[52] left
    cdef uint64_t rest, ways
    cdef uint32_t picks = 0, pick
    cdef int index, part
    for index in range(20):
        number[index // 4] = (number[index // 4] << 8 if index % 4 else 0) | data[index]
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


cdef bytes digest_of(object hasher, bytes label):
    hasher = COPY(hasher)
    UPDATE(hasher, label)
    return DIGEST(hasher)


@cython.final
@cython.freelist(64)
cdef class Shuffle:
    """One deal of a pack."""

    cdef DealtCards cards
    cdef uint32_t[16] randoms


@cython.final
cdef class Pack:
    """What mirrored games share."""

    cdef int players
    cdef readonly str seed
    cdef object deck, chance  # hashers that have been given all but the last words of a label
    cdef list shuffles
    cdef int first_dealer

    def __cinit__(self, int players, bytes key, round_number, pack):
        if not 2 <= players <= 4:
            raise ValueError(f"players must be 2, 3 or 4, not {players}")
        label = f"{round_number} {pack}".encode()
        self.players, self.shuffles = players, []
        self.seed = blake2b(label, key=key, person=b"chance", digest_size=12).hexdigest()
        self.deck = blake2b(label, key=key, person=b"cards", digest_size=20)
        self.chance = blake2b(self.seed.encode())
        self.first_dealer = self.cut_for_deal()

    cdef int cut_for_deal(self) except -1:
        cdef Card[4] cut
        cdef int[4] seats = [0, 1, 2, 3]
        cdef int tied = self.players, cuts = 0, cutting, low, index
        while tied > 1:
            cuts, cutting, tied, low = cuts + 1, tied, 0, 13
            draw(digest_of(self.deck, f" cut {cuts}".encode()), cut, cutting)
            for index in range(cutting):
                if rank(cut[index]) < low:
                    low, tied = rank(cut[index]), 0
                if rank(cut[index]) == low:
                    seats[tied] = seats[index]
                    tied += 1
        return seats[0]

    cdef Shuffle deal(self, int number):
        if len(self.shuffles) < number:  # a game asks for its deals in order
            label = DEAL_LABELS[number] if number < 32 else f" deal {number}".encode()
            self.shuffles.append(self.shuffle(label))
        return self.shuffles[number - 1]

    cdef Shuffle shuffle(self, bytes label):
        cdef Shuffle made = Shuffle.__new__(Shuffle)
        cdef Card[21] drawn
        cdef int size = 6 if self.players == 2 else 5, held = self.players * size, index
        cdef bytes numbers = digest_of(self.chance, label)
        cdef const uint8_t* data = <const uint8_t*> <const char*> numbers
        draw(digest_of(self.deck, label), drawn, held + (2 if self.players == 3 else 1))
        for seat in range(self.players):
            for index in range(seat * size, (seat + 1) * size):
                made.cards.hands[seat] |= only(drawn[index])
        made.cards.starter = drawn[held]
        made.cards.extra = drawn[held + 1] if self.players == 3 else NO_CARD
        for index in range(64):
            made.randoms[index // 4] |= <uint32_t> data[index] << 8 * (index % 4)
        return made

    cdef bytes token(self, game, int seat):
        return blake2b(f"{self.seed} game {game} {seat}".encode(), digest_size=8).hexdigest().encode()
