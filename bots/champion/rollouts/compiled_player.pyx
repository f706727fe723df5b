"""This mirrors `plain.py`, and the self-play that training learns from."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from bots.champion.compiled.binding cimport (
    Lesson, SeatView, CompiledChampion, ordered_set, played_by, read_usual_view, view_of,
)
from referee.fast.cards cimport (
    ALL_CARDS, NO_CARD, Card, Cards, lowest, only, rank, size_of, take_lowest, value,
)
from referee.fast.game cimport (
    GO, PLAY, THROW, Deal, DealtCards, Game, apply, begin_deal, is_legal, left_of, pile,
)
from referee.fast.scoring cimport MAX_COUNT, play_points

cdef enum:
    ENDLESS = 1000  # a target that no deal reaches

# `layout.py` gives each of these to NumPy.

cdef struct World:
    Cards[4] hands
    Cards[4] thrown
    Cards starter, extra

cdef struct Ending:
    short[4] scores
    uint8_t[4] pegged
    Card[16] plays

cdef struct Exercise:
    World world
    short[4] scores
    long long simple  # a bit for each seat that plays by `simple_move`
    float[16][4] noise  # by turn and option, in units of a lesson's scale

cdef struct Practised:
    Lesson lesson
    Cards[3] held  # by the other seats, from the left
    short[4][4] scores  # by option and seat, at the end of the deal
    long long seat


cdef int make_move(Game* game, Cards move) except -1:
    if game.phase not in (THROW, PLAY) or not is_legal(game, move):
        raise ValueError("a move is not legal in its world")
    apply(game, move)
    return 0


cdef int deal_world(Game* game, const SeatView* seen, const World* world) except -1:
    cdef DealtCards cards
    cdef Cards every = world.starter | world.extra
    cdef int hand_size = 6 if seen.players == 2 else 5
    cdef bint whole = size_of(world.starter) == 1 and size_of(world.extra) == (seen.players == 3)
    for seat in range(4):
        cards.hands[seat] = world.hands[seat]
        whole &= size_of(world.hands[seat]) == (hand_size if seat < seen.players else 0)
        whole &= not every & world.hands[seat]
        every |= world.hands[seat]
    if not whole or world.starter == world.extra or every & ~ALL_CARDS:
        raise ValueError("a world's cards are no deal")
    cards.starter, cards.extra = lowest(world.starter), lowest(world.extra) if world.extra else NO_CARD
    game.players, game.target = seen.players, ENDLESS
    memset(game.scores, 0, sizeof(game.scores))
    begin_deal(game, seen.dealer, &cards)
    return 0


cdef void set_scores(Game* game, const SeatView* seen) noexcept:
    game.target = seen.target
    for seat in range(seen.players):
        game.scores[seat] = seen.scores[seat]


cdef int lead_to_move(Game* game, const SeatView* seen, const World* world, Cards move) except -1:
    """Play a world from its deal, through the view, to just after the move."""
    deal_world(game, seen, world)
    if not seen.thrown:
        set_scores(game, seen)
    while game.phase == THROW:
        make_move(game, move if game.turn == seen.seat and not seen.thrown else world.thrown[game.turn])
    if seen.thrown:
        for event in range(seen.events):
            if seen.history[event] % 64 < GO:
                make_move(game, only(seen.history[event] % 64))
        set_scores(game, seen)
        make_move(game, move)
    return 0


cdef double best_reply(Card* cards, int size, int count, Cards unseen, int held) noexcept:
    """What a hand of so many unseen cards can peg on a pile, on average."""
    cdef int[16] copies  # by the points that they would peg
    cdef int harmless = size_of(unseen), total = harmless
    cdef double mean = 0, none_better = 1, none
    memset(copies, 0, sizeof(copies))
    for card in range(0, 52, 4):
        if count + value(card) <= MAX_COUNT:
            cards[size] = card
            copies[play_points(cards, size + 1, count + value(card))] += size_of(unseen >> card & 15)
    for points in range(15, 0, -1):
        if copies[points]:
            harmless -= copies[points]
            none = 1
            for drawn in range(held):
                none *= <double> (harmless - drawn) / (total - drawn)
            mean += points * (none_better - none)
            none_better = none
    return mean


cdef Cards simple_move(const Game* game) noexcept:
    """The card of a club player, who weighs its points against the next seat's reply."""
    cdef Card[18] cards
    cdef int size = game.pile_size, replier = left_of(game, game.turn), count
    cdef Cards legal = game.legal, best = 0
    cdef Cards seen = game.hands[game.turn] | game.deal.thrown[game.turn] | only(game.deal.cards.starter)
    cdef double worth, most = -99
    for index in range(game.deal.played):
        seen |= only(game.deal.plays[index])
    while not game.hands[replier]:
        replier = left_of(game, replier)
    cdef int held = 0 if replier == game.turn else size_of(game.hands[replier])
    cdef double share = -0.5 if game.players == 3 else 1 if replier == game.turn ^ 2 else -1
    memcpy(cards, pile(game), size)
    while legal:
        cards[size] = take_lowest(&legal)
        count = game.count + value(cards[size])
        worth = play_points(cards, size + 1, count) + 0.015 * rank(cards[size])
        worth += share * best_reply(cards, size + 1, count, ALL_CARDS ^ seen, held)
        if worth > most:
            best, most = only(cards[size]), worth
    return best


cdef int best_option(const Lesson* lesson, const float* noise) noexcept:
    cdef float[4] merits
    cdef int best = 0
    for option in range(lesson.size):
        merits[option] = lesson.estimates[option] + lesson.scale * noise[option]
        if merits[option] > merits[best]:
            best = option
    return best


cdef class CompiledPlayer:
    """A `Player` on the compiled engine."""

    cdef CompiledChampion compiled

    def __cinit__(self, CompiledChampion compiled not None):
        self.compiled = compiled

    cdef Cards move_in(self, const Game* game, int simple) noexcept:
        """The move of the seat on turn, which is champion's unless its bit in `simple` is set."""
        cdef SeatView mover
        if game.phase == PLAY and size_of(game.legal) == 1:
            return game.legal
        if game.phase == PLAY and simple >> game.turn & 1:
            return simple_move(game)
        view_of(&mover, game)
        return self.compiled.move_for(&mover)

    cdef int finish(self, Game* game, Ending* ending, int simple=0) except -1:
        while game.phase == PLAY:
            make_move(game, self.move_in(game, simple))
        memcpy(ending.scores, game.scores, sizeof(ending.scores))
        memcpy(ending.pegged, game.deal.pegged, sizeof(ending.pegged))
        memset(ending.plays, NO_CARD, sizeof(ending.plays))
        memcpy(ending.plays, game.deal.plays, game.deal.played)
        return 0

    def throws_that_fit(self, throwing, list turns, Cards kept, Cards not_kept, bytes hands not None, int wanted):
        cdef SeatView dealt
        cdef SeatView[4] seen
        cdef Cards[4] played
        cdef Cards[4] before
        cdef Cards hand, thrown, public = 0
        cdef int size = min(len(turns), 4), turn
        read_usual_view(&dealt, throwing)
        self.compiled.ready_to_roll_out(dealt.players)
        cdef int hand_size = size_of(dealt.hand), throw_size = hand_size - 4
        for turn in range(size):
            read_usual_view(&seen[turn], turns[turn][0])
            played[turn] = ordered_set(turns[turn][1])
            before[turn] = played_by(&seen[turn], seen[turn].seat)
            is_alike = seen[turn].players == dealt.players and seen[turn].thrown and not dealt.thrown
            if not is_alike or not played[turn] & seen[turn].hand or (played[turn] | before[turn]) & ~kept:
                raise ValueError("the turns are not those of one seat in one deal")
            if not played[turn] & ordered_set(turns[turn][0].legal):
                raise ValueError("a card of the turns is not legal")
            for seat in range(4):
                public |= played_by(&seen[turn], seat) & ~before[turn] | only(seen[turn].starter)

        found = []
        for index in range(len(hands) // sizeof(Cards)):
            memcpy(&hand, <const char*> hands + index * sizeof(Cards), sizeof(Cards))
            if size_of(hand) != hand_size or hand & (public | ~ALL_CARDS) or kept & ~hand or dealt.thrown:
                raise ValueError("a hand cannot be the seat's")
            if size_of(hand & not_kept) > throw_size:
                continue
            dealt.hand = hand
            thrown = self.compiled.move_for(&dealt)
            if thrown & kept or hand & ~thrown & not_kept:
                continue
            for turn in range(size):
                seen[turn].hand, seen[turn].thrown = hand & ~thrown & ~before[turn], thrown
                if self.compiled.move_for(&seen[turn]) != played[turn]:
                    break
            else:
                found.append((hand, thrown))
                if len(found) == wanted:
                    break
        return found

    def play_out(self, view, list moves, bytes worlds not None):
        cdef SeatView seen
        cdef World world
        cdef Deal deal
        cdef Game game
        cdef Ending ending
        cdef Cards move
        read_usual_view(&seen, view)
        self.compiled.ready_to_roll_out(seen.players)
        memset(&game, 0, sizeof(Game))
        game.deal = &deal
        endings = bytearray()
        for names in moves:
            move = ordered_set(names)
            for index in range(len(worlds) // sizeof(World)):
                memcpy(&world, <const char*> worlds + index * sizeof(World), sizeof(World))
                lead_to_move(&game, &seen, &world, move)
                self.finish(&game, &ending)
                endings += (<const char*> &ending)[: sizeof(Ending)]
        return endings

    cdef int try_other_moves(self, const Game* game, Practised* practised, int taken, int simple) except -1:
        cdef Game trial
        cdef Deal deal
        cdef Ending ending
        practised.seat = game.turn
        for other in range(3):
            practised.held[other] = game.hands[(game.turn + other + 1) % game.players]
        for option in range(practised.lesson.size):
            if option != taken:
                trial, deal = game[0], game.deal[0]
                trial.deal = &deal
                make_move(&trial, practised.lesson.moves[option])
                self.finish(&trial, &ending, simple)
                memcpy(practised.scores[option], ending.scores, sizeof(ending.scores))
        return 0

    cdef int practise_play(self, Game* game, const Exercise* exercise, Practised* choices) except -1:
        """Play a deal's cards, fill in its choices, and give how many there were."""
        cdef SeatView seen
        cdef Lesson* lesson
        cdef float[4] no_noise = [0, 0, 0, 0]
        cdef int[16] taken
        cdef int size = 0
        while game.phase == PLAY:
            view_of(&seen, game)
            lesson = &choices[size].lesson
            is_one_rank = game.legal >> 4 * rank(lowest(game.legal)) < 16
            if is_one_rank or exercise.simple >> game.turn & 1 or not self.compiled.describe(&seen, lesson):
                make_move(game, self.move_in(game, exercise.simple))
                continue
            taken[size] = best_option(lesson, exercise.noise[game.deal.played])
            self.try_other_moves(game, &choices[size], taken[size], exercise.simple)
            make_move(game, lesson.moves[taken[size]])
            size += 1
        # The card that was taken leads to whatever the best one of the next choice does.
        cdef const short* scores = game.scores
        for index in reversed(range(size)):
            memcpy(choices[index].scores[taken[index]], scores, sizeof(game.scores))
            scores = choices[index].scores[best_option(&choices[index].lesson, no_noise)]
        return size

    def practise(self, int players, bytes exercises not None):
        """Play the cards of each `EXERCISE`, in which the last seat deals, to 121.

        Champion makes any throw that is not given.
        At each of its choices every card is played out in the true world, which is one that fits.
        Gives a `PRACTISED` for each choice, and an `ENDING` for each deal.
        """
        cdef Exercise exercise
        cdef Practised[16] choices
        cdef SeatView seen
        cdef Deal deal
        cdef Game game
        cdef Ending ending
        if players not in (3, 4):
            raise ValueError("only three or four players practise")
        self.compiled.ready_for(players)
        memset(&game, 0, sizeof(Game))
        memset(choices, 0, sizeof(choices))
        game.deal = &deal
        seen.players, seen.dealer, seen.target = players, players - 1, 121
        lessons, endings = bytearray(), bytearray()
        for index in range(len(exercises) // sizeof(Exercise)):
            memcpy(&exercise, <const char*> exercises + index * sizeof(Exercise), sizeof(Exercise))
            for seat in range(4):
                seen.scores[seat] = min(max(exercise.scores[seat], 0), 120)
            deal_world(&game, &seen, &exercise.world)
            set_scores(&game, &seen)
            while game.phase == THROW:
                make_move(&game, exercise.world.thrown[game.turn] or self.move_in(&game, 0))
            size = self.practise_play(&game, &exercise, choices)
            lessons.extend((<const char*> choices)[: size * sizeof(Practised)])
            self.finish(&game, &ending)
            endings.extend((<const char*> &ending)[: sizeof(Ending)])
        return lessons, endings
