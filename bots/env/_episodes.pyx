"""This mirrors `episodes.py`."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from bots._encoding cimport ACTIONS, Observation, encode_actions, encode_position, list_actions
from referee.fast.blake2 cimport Hasher, new_hasher
from referee.fast.cards cimport Cards, lowest, only, size_of, take_lowest
from referee.fast.deck cimport SEED, Pack, put_token
from referee.fast.game cimport OVER, THROW, Game, deals_ended, throw_size
from referee.fast.tables cimport Table, Tables, random_of


cdef Cards random_move(const Table* table) noexcept:
    """The house bot `random`'s."""
    cdef uint32_t number = random_of(table)
    cdef bint throwing = table.game.phase == THROW
    cdef Cards pool = table.game.hands[table.game.turn] if throwing else table.game.legal
    cdef Cards move = 0, rest
    for _ in range(throw_size(&table.game) if throwing else 1):
        rest = pool
        for _ in range(number % size_of(pool)):
            take_lowest(&rest)
        number //= size_of(pool)
        move |= only(lowest(rest))
        pool &= ~move
    return move


cdef class Episodes(Tables):
    cdef Hasher for_cards, for_chance
    cdef short[4] start
    cdef int dealer  # or -1 to cut for it
    cdef bint one_deal
    cdef uint64_t dealt
    cdef tuple made_with, begun_with

    def __init__(self, spec, numbers):
        self.made_with = spec, numbers

    def __reduce__(self):
        games = [
            ((<Pack> self.packs[n]).round_number, self.moves(n), self.tables[n].deals_told)
            for n in range(self.size)
        ]
        return Episodes, self.made_with, (self.begun_with, self.dealt, games)

    def __setstate__(self, state):
        begun_with, dealt, games = state
        self.begin(*begun_with)
        for index, (number, moves, deals_told) in enumerate(games):
            self.start_again(index, number)
            for move in moves:
                self.try_move(index, move, None)
            for seat in range(self.tables[0].game.players):
                told = min(max(deals_told[seat], 0), deals_ended(&self.table(index).game))
                self.table(index).deals_told[seat] = told
        self.dealt = dealt

    def begin(self, bytes key, scores, int dealer, bint one_deal):
        self.begun_with = key, scores, dealer, one_deal
        self.for_cards = new_hasher(20, key, b"cards")
        self.for_chance = new_hasher(SEED // 2, key, b"chance")
        self.table(0, max(dealer, 0))
        self.dealer, self.one_deal = dealer, one_deal
        for seat in range(self.tables[0].game.players):
            self.start[seat] = scores[seat]
        for index in range(self.size):
            self.start_again(index)

    cpdef start_again(self, Py_ssize_t index, uint64_t number=0):
        cdef Table* table = self.table(index)
        cdef Pack pack = Pack()
        self.dealt = (self.dealt + (number or 1)) % (<uint64_t> 1 << 62)
        number = number or self.dealt
        pack.open(table.game.players, self.for_cards, self.for_chance, number, 0)
        self.packs[index] = pack
        table.game.number, table.game.scores = 0, self.start
        for seat in range(pack.players):
            put_token(table.tokens[seat], pack.seed, number, seat)
            table.deals_told[seat] = 0
        self.deal(index, pack.first_dealer if self.dealer < 0 else self.dealer)

    cdef bint is_over(self, Py_ssize_t index) noexcept:
        cdef Game* game = &self.tables[index].game
        return game.phase == OVER or (self.one_deal and game.number > 1)

    def act(self, list games not None, list actions not None):
        cdef Cards[ACTIONS] moves
        cdef Game* game
        cdef int action
        cdef Py_ssize_t index
        for index, action in zip(games, actions):
            game = &self.table(index).game
            if self.is_over(index):
                self.start_again(index)
            elif 0 <= action < ACTIONS:
                list_actions(game.hands[game.turn], moves)
                self.make(index, moves[action], None)

    def observe_turns(self, games not None):
        cdef tuple indices = tuple(games)
        cdef Py_ssize_t size = len(indices)
        cdef bytearray numbers = bytearray(size * sizeof(Observation)), masks = bytearray(size * ACTIONS)
        cdef Observation* seen = <Observation*> <char*> numbers
        cdef Game* game
        for place in range(size):
            game = &self.table(indices[place]).game
            encode_position(game, game.turn, &seen[place])
            encode_actions(game, &seen[place], <char*> masks + place * ACTIONS)
        return numbers, masks

    def waiting(self, bint at_random):
        cdef Game* game
        games = []
        for index in range(self.size):
            game = &self.tables[index].game
            while not self.is_over(index):
                if size_of(game.legal) == 1:
                    self.make(index, game.legal, None)
                elif game.turn and at_random:
                    self.make(index, random_move(&self.tables[index]), None)
                else:
                    if game.turn:
                        games.append(index)
                    break
        return games

    def observe(self):
        cdef int players = self.table(0).game.players
        cdef bytearray numbers = bytearray(self.size * sizeof(Observation))
        cdef bytearray masks = bytearray(self.size * ACTIONS), over = bytearray(self.size)
        cdef bytearray scores = bytearray(self.size * players * sizeof(short))
        cdef Observation* seen = <Observation*> <char*> numbers
        cdef Game* game
        for index in range(self.size):
            game = &self.tables[index].game
            encode_position(game, 0, &seen[index])
            if game.turn == 0:
                encode_actions(game, &seen[index], <char*> masks + index * ACTIONS)
            memcpy(<short*> <char*> scores + index * players, game.scores, players * sizeof(short))
            over[index] = self.is_over(index)
        return numbers, masks, scores, over
