"""The rules of `cribbage/game.py`, on flat structs. At a win, each rule returns at once."""

from cpython.mem cimport PyMem_Realloc
from libc.string cimport memcpy, memset

from referee.fast.cards cimport JACK, NO_CARD, Card, Cards, only, rank, size_of, value
from referee.fast.scoring cimport MAX_COUNT, play_points, playable, show_points


cdef Cards crib(const Deal* deal) noexcept:
    cdef Cards from_deck = 0 if deal.cards.extra == NO_CARD else only(deal.cards.extra)
    return from_deck | deal.thrown[0] | deal.thrown[1] | deal.thrown[2] | deal.thrown[3]


cdef int deal_cards(Game* game, int dealer, const DealtCards* cards) except -1:
    cdef Deal* grown
    if game.number == game.room:
        grown = <Deal*> PyMem_Realloc(game.deals, (2 * game.room + 12) * sizeof(Deal))
        if not grown:
            raise MemoryError
        game.deals, game.room = grown, 2 * game.room + 12
    game.deal = &game.deals[game.number]
    game.number += 1
    begin_deal(game, dealer, cards)
    return 0


cdef void begin_deal(Game* game, int dealer, const DealtCards* cards) noexcept:
    memset(game.deal, 0, sizeof(Deal))
    game.deal.cards, game.deal.dealer = cards[0], dealer
    memcpy(game.hands, cards.hands, sizeof(game.hands))
    memcpy(game.deal.scores, game.scores, sizeof(game.scores))
    game.phase, game.turn, game.legal = THROW, left_of(game, dealer), 0
    game.count = game.pile_size = game.said_go = 0


cdef bint peg(Game* game, int seat, int points) noexcept:
    """True if that ends the game."""
    cdef int score = min(game.scores[seat] + points, game.target)
    game.scores[seat] = game.deal.scores[seat] = score
    if game.players == 4:
        game.scores[seat ^ 2] = game.deal.scores[seat ^ 2] = score
    if score == game.target:
        game.winner = seat % (3 if game.players == 3 else 2)
        game.phase, game.legal = OVER, 0
    return game.phase == OVER


cdef inline bint peg_in_play(Game* game, int seat, int points) noexcept:
    game.deal.pegged[seat] += points
    return peg(game, seat, points)


cdef bint is_legal(const Game* game, Cards cards) noexcept:
    if game.phase == THROW:
        return size_of(cards) == throw_size(game) and not cards & ~game.hands[game.turn]
    return size_of(cards) == 1 and cards & game.legal != 0


cdef void forfeit(Game* game, int winner) noexcept:
    cdef short[4] before = game.scores
    peg(game, winner, game.target)
    game.deal.scores = before


cdef void throw(Game* game, int seat, Cards cards) noexcept:
    cdef Deal* deal = game.deal
    deal.thrown[seat], game.turn = cards, left_of(game, seat)
    if seat == deal.dealer:
        deal.starter_turned = True
        if not peg_in_play(game, seat, 2 if rank(deal.cards.starter) == JACK else 0):
            game.phase, game.legal = PLAY, game.hands[game.turn]


cdef void play(Game* game, int seat, Card card) noexcept:
    game.deal.plays[game.deal.played] = card
    game.deal.played += 1
    game.pile_size += 1
    game.count += value(card)
    note(game, seat, card)
    if not peg_in_play(game, seat, play_points(pile(game), game.pile_size, game.count)):
        pass_turn(game, seat)


cdef void pass_turn(Game* game, int last) noexcept:
    cdef int seat = last
    if game.count < MAX_COUNT:
        for _ in range(game.players):
            seat = left_of(game, seat)
            game.legal = playable(game.hands[seat], game.count)
            if game.legal:
                game.turn = seat
                return
            if game.hands[seat] and not game.said_go & 1 << seat:
                game.said_go |= 1 << seat
                note(game, seat, GO)
        if peg_in_play(game, last, 1):
            return
    if game.deal.played < 4 * game.players:
        start_count_again(game, last)
    else:
        show(game)


cdef void start_count_again(Game* game, int last) noexcept:
    game.count = game.pile_size = game.said_go = 0
    game.turn = left_of(game, last)
    while not game.hands[game.turn]:
        game.turn = left_of(game, game.turn)
    game.legal = game.hands[game.turn]
    note(game, 0, RESET)


cdef void show(Game* game) noexcept:
    cdef Deal* deal = game.deal
    cdef int seat = deal.dealer
    cdef Card starter = deal.cards.starter
    for _ in range(game.players):
        seat = left_of(game, seat)
        deal.shown[seat] = show_points(deal.cards.hands[seat] ^ deal.thrown[seat], starter, False)
        if peg(game, seat, deal.shown[seat]):
            return
    deal.crib_shown, deal.crib_points = True, show_points(crib(deal), starter, True)
    if not peg(game, deal.dealer, deal.crib_points):
        game.phase, game.legal = BETWEEN_DEALS, 0


cdef list scores_of(const Game* game):
    return [game.scores[seat] for seat in range(game.players)]
