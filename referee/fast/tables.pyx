"""Compiled `PlainEngine`: all of the `Engine` interface that is paid for at each move."""

from msgspec import Raw

from referee.cribbage.rules import winner_by_forfeit
from referee.formats.log import GameRecord, encode

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.string cimport memset

from referee.fast.blake2 cimport Hasher, new_hasher
from referee.fast.cards cimport NAMES, Cards, names_of, set_of, size_of
from referee.fast.deck cimport SEED, TOKEN, Pack, Shuffle, put_token
from referee.fast.game cimport (
    BETWEEN_DEALS, OVER, THROW, Deal, Game, apply, deal_cards, deals_ended, forfeit, is_legal,
    left_of, scores_of,
)
from referee.fast.lines cimport points_of_seat, put_deal, put_request, put_result
from referee.fast.replies cimport read_reply
from referee.fast.text cimport Text, ascii_text, put, put_bytes, put_number

cdef enum:
    NOBODY = 255

cdef class Tables:
    def __cinit__(self, spec, numbers):
        cdef Pack pack = None
        cdef Hasher deck = new_hasher(20, spec.key, b"cards")
        cdef Hasher chance = new_hasher(SEED // 2, spec.key, b"chance")
        cdef int players = spec.rules.players, target = spec.rules.target
        if not (2 <= players <= 4 and 1 <= target <= 1000):
            raise ValueError(f"these rules are out of bounds: {spec.rules}")
        self.rules, self.bots = spec.rules, list(spec.bots)
        self.fixtures = [spec.fixture(number) for number in numbers]
        self.packs, self.comments, self.text = [], {}, Text()
        self.indices = list(range(len(self.fixtures)))
        self.tables = <Table*> PyMem_Malloc((len(self.fixtures) + 1) * sizeof(Table))
        if not self.tables:
            raise MemoryError
        memset(self.tables, 0, len(self.fixtures) * sizeof(Table))
        self.size, self.due = len(self.fixtures), bytearray(len(self.fixtures))
        for index, (number, round_number, which, seats) in enumerate(self.fixtures):
            if pack is None or pack.round_number != round_number or pack.pack != which:
                pack = Pack()
                pack.open(players, deck, chance, round_number, which)
            self.packs.append(pack)
            self.seat(index, target, number, seats, pack)

    def __dealloc__(self):
        for index in range(self.size):
            PyMem_Free(self.tables[index].game.deals)
        PyMem_Free(self.tables)

    def __len__(self):
        return self.size

    cdef int seat(self, Py_ssize_t index, int target, number, seats, Pack pack) except -1:
        cdef Table* table = &self.tables[index]
        table.game.players, table.game.target = pack.players, target
        for seat in range(pack.players):
            put_token(table.tokens[seat], pack.seed, number, seat)
            table.bots[seat] = self.bots.index(seats[seat])
        self.deal(index, pack.first_dealer)
        return self.note_turn(index)

    cdef int note_turn(self, Py_ssize_t index) noexcept:
        cdef Table* table = &self.tables[index]
        cdef int seat = table.game.turn
        self.due[index] = NOBODY if table.game.phase == OVER else 4 * table.bots[seat] + seat
        return 0

    cdef int deal(self, Py_ssize_t index, int dealer) except -1:
        cdef Table* table = &self.tables[index]
        cdef Shuffle shuffle = (<Pack> self.packs[index]).deal(table.game.number + 1)
        table.randoms = shuffle.randoms
        return deal_cards(&table.game, dealer, &shuffle.cards)

    cdef Table* table(self, Py_ssize_t index, int seat=0) except NULL:
        if not (0 <= index < self.size and 0 <= seat < self.tables[index].game.players):
            raise IndexError(f"there is no game {index} with a seat {seat}")
        return &self.tables[index]

    cdef int make(self, Py_ssize_t index, Cards cards, comment) except -1:
        """Make a move if it is legal, and say whether it was."""
        cdef Game* game = &self.tables[index].game
        if not is_legal(game, cards):
            return False
        if comment is not None and comment:
            by_deal = self.comments.setdefault(index, {})
            by_deal.setdefault(game.number, {})[" ".join(names_of(cards))] = comment
        apply(game, cards)
        if game.phase == BETWEEN_DEALS:
            self.deal(index, left_of(game, game.deal.dealer))
        self.note_turn(index)
        return True

    def first_unfinished(self):
        while self.finished < self.size and self.tables[self.finished].game.phase == OVER:
            self.finished += 1
        return self.finished

    def turns(self, bot_seat, Py_ssize_t below):
        cdef int seat_index = 4 * <int> self.bots.index(bot_seat[0]) + <int> bot_seat[1]
        cdef Cards legal
        cdef list choosing = []
        for index in range(self.finished, min(below, self.size)):
            if self.due[index] == seat_index:
                legal = self.tables[index].game.legal
                if size_of(legal) == 1:
                    self.make(index, legal, None)
                else:
                    choosing.append(self.indices[index])
        return choosing

    def requests(self, list games not None):
        cdef Py_ssize_t more = len(games)
        cdef Table* table
        cdef char* at
        for index in games:
            table, more = self.table(index), more - 1
            at = self.text.line()
            at = put_request(at, &table.game, table.tokens[table.game.turn], random_of(table))
            self.text.end(put(put_number(put(at, " more="), more), "\n"))
        return self.text.take_str()

    def charge(self, list games not None, int seat, double seconds):
        cdef Table* table
        for index in games:
            table = self.table(index, seat)
            table.replies[seat] += 1
            table.seconds[seat] += seconds

    def apply_simple_replies(self, list indices not None, replies, Py_ssize_t start, bint needs_token):
        cdef list lines = replies.lines
        cdef dict comments = replies.comments
        cdef Table* table
        cdef Py_ssize_t index
        cdef Cards cards
        while 0 <= start < min(len(lines), len(indices)):
            index = indices[start]
            table = self.table(index)
            cards = read_reply(lines[start], &table.game, table.tokens[table.game.turn], needs_token)
            if not self.make(index, cards, comments.get(start) if len(comments) else None):
                break
            start += 1
        return start

    def expected(self, Py_ssize_t index):
        cdef Table* table = self.table(index)
        token = table.tokens[table.game.turn][:TOKEN].decode()
        return "discard" if table.game.phase == THROW else "play", token

    def try_move(self, Py_ssize_t index, cards, comment):
        self.table(index)
        return bool(self.make(index, set_of(cards, len(cards)), comment))

    def moves(self, Py_ssize_t index):
        """Every move of the game so far."""
        cdef Game* game = &self.table(index).game
        cdef Deal* deal
        moves = []
        for number in range(game.number):
            deal = &game.deals[number]
            throws = [deal.thrown[(deal.dealer + n + 1) % game.players] for n in range(game.players)]
            moves += [names_of(cards) for cards in throws if cards]
            moves += [(NAMES[deal.plays[n]],) for n in range(deal.played)]
        return moves

    def forfeit(self, Py_ssize_t index, int seat):
        cdef Game* game = &self.table(index, seat).game
        forfeit(game, winner_by_forfeit(self.rules, scores_of(game), game.deal.dealer, seat))
        self.note_turn(index)

    def unreported(self, bot_seat):
        cdef int bot = self.bots.index(bot_seat[0]), seat = bot_seat[1]
        cdef Table* table
        games = []
        for index in range(self.size):
            table = self.table(index, seat)
            if table.bots[seat] == bot and table.deals_told[seat] < deals_ended(&table.game):
                games.append(index)
        return games

    def results(self, games, int seat):
        cdef Table* table
        cdef char* at
        for index in games:
            table = self.table(index, seat)
            while table.deals_told[seat] < deals_ended(&table.game):
                table.deals_told[seat] += 1
                at = self.text.line()
                at = put_result(at, &table.game, table.deals_told[seat], table.tokens[seat], seat)
                self.text.end(put(at, "\n"))
        return self.text.take_str()

    def record(self, Py_ssize_t index):
        cdef Table* table = self.table(index)
        cdef Game* game = &table.game
        number, round_number, _, seats = self.fixtures[index]
        deals = Raw(self.deals(game, self.comments.get(index)))
        points = [points_of_seat(game, seat) for seat in range(game.players)]
        facts = number, round_number, seats, deals, scores_of(game), game.winner, points
        record = GameRecord(*facts, ascii_text((<Pack> self.packs[index]).seed, SEED))
        if table.replies[0] or table.replies[1] or table.replies[2] or table.replies[3]:
            record.time = [
                (table.replies[seat], int(1e6 * table.seconds[seat])) for seat in range(game.players)
            ]
        return record

    cdef bytes deals(self, const Game* game, dict comments):
        cdef bytes said
        cdef char* at
        for number in range(game.number):
            said = b""
            if comments and number + 1 in comments:
                said = b',"comments":' + encode(comments[number + 1])
            at = put(self.text.line(len(said)), "," if number else "[")
            at = put_bytes(put_deal(at, &game.deals[number], game.players), said, len(said))
            self.text.end(put(at, "}" if number + 1 < game.number else "}]"))
        return self.text.take_bytes()
