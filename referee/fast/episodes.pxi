# The twin of `bots/env/episodes.py`, with the observations of `bots/encoding.py`.

cdef enum:
    ACTIONS = 21
    PAIRS = 15  # the first actions, which each name two places in the hand


cdef struct Observation:
    float[6][17] hand
    float[17] starter
    float[13] thrown
    float[4][13] played
    float[7][13] pile
    float count, playing
    float[4] dealer, needs, ruled_out
    float show
    float[ACTIONS] gain


cdef void list_actions(Cards hand, Cards* moves) noexcept:
    """The cards of each action. A place that the hand does not fill gives none."""
    cdef int action = 0
    for place in range(6):
        moves[PAIRS + place] = only(take_lowest(&hand)) if hand else 0
    for first in range(PAIRS, ACTIONS):
        for second in range(first + 1, ACTIONS):
            moves[action] = moves[first] | moves[second] if moves[second] else 0
            action += 1


cdef inline void mark_card(float* row, Card card) noexcept:
    row[rank(card)] = row[13 + (card & 3)] = 1


cdef inline int from_seat(const Game* game, int own, int seat) noexcept:
    return seat - own if seat >= own else seat - own + game.players


cdef void encode_position(const Game* game, int own, Observation* seen) noexcept:
    cdef const Deal* deal = game.deal
    cdef Cards hand = game.hands[own], thrown = deal.thrown[own]
    cdef int count = 0, seat, what
    for place in range(size_of(hand)):
        mark_card(seen.hand[place], take_lowest(&hand))
    while thrown:
        seen.thrown[rank(take_lowest(&thrown))] += 1
    for index in range(deal.events):
        seat, what = from_seat(game, own, deal.history[index] // 64), deal.history[index] % 64
        if what == GO:
            seen.ruled_out[seat] = max(seen.ruled_out[seat], (MAX_COUNT - count) / 10.0)
        elif what == RESET:
            count = 0
        else:
            count += value(what)
            seen.played[seat][rank(what)] += 1
    for place in range(min(game.pile_size, 7)):
        seen.pile[place][rank(deal.plays[deal.played - 1 - place])] = 1
    seen.count, seen.dealer[from_seat(game, own, deal.dealer)] = game.count / 31.0, 1
    for seat in range(game.players):
        seen.needs[from_seat(game, own, seat)] = (game.target - game.scores[seat]) / 121.0
    if deal.starter_turned:
        mark_card(seen.starter, deal.cards.starter)
        seen.playing = 1
        seen.show = show_points(deal.cards.hands[own] ^ deal.thrown[own], deal.cards.starter, False) / 10.0


cdef void encode_actions(const Game* game, Observation* seen, char* mask) noexcept:
    cdef Cards[ACTIONS] moves
    cdef Card[17] laid
    list_actions(game.hands[game.turn], moves)
    memcpy(laid, pile(game), game.pile_size)
    for action in range(ACTIONS):
        mask[action] = is_legal(game, moves[action])
        if mask[action] and game.phase == THROW:
            seen.gain[action] = mean_show(game.hands[game.turn] ^ moves[action], moves[action]) / 10
        elif mask[action]:
            laid[game.pile_size] = lowest(moves[action])
            count = game.count + value(laid[game.pile_size])
            seen.gain[action] = play_points(laid, game.pile_size + 1, count) / 10.0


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
            pack.put_token(table.tokens[seat], number, seat)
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
