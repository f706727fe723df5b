"""The games of `numbered.py`, on the compiled engine."""

from referee.cribbage.game import check_start

cimport cython
from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint32_t, uint64_t

from referee.fast.blake2 cimport new_hasher
from referee.fast.cards cimport ALL_CARDS, NO_CARD, Cards, lowest, only, size_of
from referee.fast.deck cimport SEED, Pack, Shuffle, put_token
from referee.fast.game cimport (
    BETWEEN_DEALS, OVER, Deal, Game, apply, begin_deal, deal_cards, deals_ended, is_legal, left_of,
)
from referee.fast.lines cimport put_request, put_result
from referee.fast.seat_view cimport SeatView
from referee.fast.tables cimport random_of
from referee.fast.text cimport MAX_LINE, ascii_text
from referee.fast.views cimport fill_view

cdef enum:
    ENDLESS = 1000  # a target that no deal reaches


cdef inline int checked(int seat, int players) except -1:
    if not 0 <= seat < players:
        raise ValueError(f"there is no seat {seat} among {players} players")
    return seat


@cython.final
cdef class OneDeal:
    def __cinit__(self):
        self.game.deal, self.game.phase, self.game.number = &self.only_deal, OVER, 1

    cpdef void give(self, int seat, Cards cards):
        self.cards.hands[checked(seat, 4)] = cards

    cpdef void deal(self, int players, int dealer, Cards starter, Cards extra):
        cdef int size = 6 if players == 2 else 5
        cdef bint is_whole = size_of(starter) == 1 and size_of(extra) == (players == 3)
        cdef Cards every = starter | extra
        for seat in range(4):
            if seat >= players:
                self.cards.hands[seat] = 0
            is_whole &= size_of(self.cards.hands[seat]) == (size if seat < players else 0)
            is_whole &= not every & self.cards.hands[seat]
            every |= self.cards.hands[seat]
        if not (is_whole and 2 <= players <= 4) or starter == extra or every & ~ALL_CARDS:
            raise ValueError("these cards are no deal")
        self.cards.starter, self.cards.extra = lowest(starter), lowest(extra) if extra else NO_CARD
        self.game.players, self.game.target, self.game.scores = players, ENDLESS, [0, 0, 0, 0]
        begin_deal(&self.game, checked(dealer, players), &self.cards)

    cpdef void take_scores(self, SeatView view):
        self.game.target = view.target
        for seat in range(self.game.players):
            self.game.scores[seat] = view.scores[seat]

    def copy(self):
        cdef OneDeal duplicate = OneDeal.__new__(OneDeal)
        duplicate.game, duplicate.only_deal = self.game, self.only_deal
        duplicate.game.deal = &duplicate.only_deal
        return duplicate

    cpdef int turn(self) noexcept:
        return self.game.turn

    cpdef void see(self, int seat, SeatView view):
        fill_view(&self.game, checked(seat, self.game.players), view)

    cpdef void move(self, Cards cards):
        if not is_legal(&self.game, cards):
            raise ValueError("that move is not legal in this deal")
        apply(&self.game, cards)

    cpdef int pegged(self, int seat) except -1:
        return self.only_deal.pegged[checked(seat, self.game.players)]


@cython.final
cdef class PackGame:
    def __cinit__(self, rules, bytes key not None, scores, dealer):
        check_start(rules, scores, dealer or 0)
        self.made_with = rules, key, scores, dealer
        self.for_cards = new_hasher(20, key, b"cards")
        self.for_chance = new_hasher(SEED // 2, key, b"chance")
        self.pack, self.dealer = Pack(), -1 if dealer is None else dealer
        self.table.game.players, self.table.game.target = rules.players, rules.target
        if not (2 <= self.table.game.players <= 4 and 1 <= self.table.game.target <= 1000):
            raise ValueError(f"these rules are out of bounds: {rules}")
        for seat in range(self.table.game.players):
            self.scores[seat] = scores[seat]
        self.start(0)

    def __dealloc__(self):
        PyMem_Free(self.table.game.deals)

    def __reduce__(self):
        cdef Game* game = &self.table.game
        cdef Deal* deal
        moves = []
        for number in range(game.number):
            deal = &game.deals[number]
            for place in range(game.players):
                moves.append(deal.thrown[(deal.dealer + place + 1) % game.players])
            moves += [only(deal.plays[turn]) for turn in range(deal.played)]
        return PackGame, self.made_with, (self.pack.round_number, moves, self.table.deals_told)

    def __setstate__(self, state):
        number, moves, deals_told = state
        self.start(number)
        for move in moves:
            self.try_move(move)
        for seat in range(self.table.game.players):
            self.table.deals_told[seat] = max(deals_told[seat], 0)

    cdef void deal(self, int dealer):
        cdef Shuffle shuffle = self.pack.shuffle(self.table.game.number + 1)
        self.table.randoms = shuffle.randoms
        deal_cards(&self.table.game, dealer, &shuffle.cards)

    cpdef void start(self, uint64_t number):
        self.pack.open(self.table.game.players, self.for_cards, self.for_chance, number, 0)
        self.table.game.number, self.table.game.scores = 0, self.scores
        for seat in range(self.pack.players):
            put_token(self.table.tokens[seat], self.pack.seed, number, seat)
            self.table.deals_told[seat] = 0
        self.deal(self.pack.first_dealer if self.dealer < 0 else self.dealer)

    cpdef int turn(self) noexcept:
        return self.table.game.turn

    cpdef void see(self, int seat, SeatView view):
        fill_view(&self.table.game, checked(seat, self.table.game.players), view)

    cpdef bint try_move(self, Cards cards) except -1:
        cdef Game* game = &self.table.game
        if not is_legal(game, cards):
            return False
        apply(game, cards)
        if game.phase == BETWEEN_DEALS:
            self.deal(left_of(game, game.deal.dealer))
        return True

    cpdef uint32_t random(self) noexcept:
        return random_of(&self.table)

    cpdef str request(self):
        cdef char[MAX_LINE] line
        cdef Game* game = &self.table.game
        cdef char* end = put_request(line, game, self.table.tokens[game.turn], self.random())
        return ascii_text(line, end - line)

    cpdef list results(self, int seat):
        cdef char[MAX_LINE] line
        cdef Game* game = &self.table.game
        cdef int* told = &self.table.deals_told[checked(seat, game.players)]
        lines = []
        while told[0] < deals_ended(game):
            told[0] += 1
            end = put_result(line, game, told[0], self.table.tokens[seat], seat)
            lines.append(ascii_text(line, end - line))
        return lines
