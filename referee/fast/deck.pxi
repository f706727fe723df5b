# The same shuffles and `random` numbers as `Deck` and `Randoms` give, from the same hashes.

from hashlib import blake2b


cdef void draw(bytes digest, Card* drawn, int size) noexcept:
    """The 160-bit number is divided in five parts of 32 bits."""
    cdef const uint8_t* data = <const uint8_t*> <const char*> digest
    cdef uint32_t[5] number
    cdef Card[52] left
    cdef uint64_t rest
    cdef int index, part
    for index in range(20):
        number[index // 4] = (number[index // 4] << 8 if index % 4 else 0) | data[index]
    for index in range(52):
        left[index] = index
    for index in range(size):
        rest = 0
        for part in range(5):
            rest = rest << 32 | number[part]
            number[part], rest = rest // (52 - index), rest % (52 - index)
        drawn[index] = left[rest]
        memmove(&left[rest], &left[rest + 1], 51 - index - rest)


cdef bytes digest_of(object hasher, bytes label):
    hasher = hasher.copy()
    hasher.update(label)
    return hasher.digest()


cdef class Shuffle:
    """One deal of a pack."""

    cdef DealtCards cards
    cdef uint32_t[16] randoms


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
        while len(self.shuffles) < number:
            self.shuffles.append(self.shuffle(f" deal {len(self.shuffles) + 1}".encode()))
        return self.shuffles[number - 1]

    cdef Shuffle shuffle(self, bytes label):
        cdef Shuffle made = Shuffle.__new__(Shuffle)
        cdef Card[21] drawn
        cdef int size = 6 if self.players == 2 else 5, held = self.players * size, index
        cdef bytes numbers = digest_of(self.chance, label)
        cdef const uint8_t* data = <const uint8_t*> <const char*> numbers
        draw(digest_of(self.deck, label), drawn, held + (2 if self.players == 3 else 1))
        for index in range(held):
            made.cards.hands[index // size] |= only(drawn[index])
        made.cards.starter = drawn[held]
        made.cards.extra = drawn[held + 1] if self.players == 3 else NO_CARD
        for index in range(64):
            made.randoms[index // 4] |= <uint32_t> data[index] << 8 * (index % 4)
        return made

    cdef bytes token(self, game, int seat):
        return blake2b(f"{self.seed} game {game} {seat}".encode(), digest_size=8).hexdigest().encode()
