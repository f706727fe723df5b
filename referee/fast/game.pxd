# What `game.pyx` gives to other compiled modules.

from libc.stdint cimport uint8_t

from referee.fast.cards cimport Card, Cards, lowest

cdef enum Phase:
    THROW
    PLAY
    BETWEEN_DEALS  # until `deal_cards`
    OVER

cdef enum:
    GO = 52  # with RESET, a history entry that is no card
    RESET = 53
    # A count that ends early has three cards or more. So a deal's 16 cards make at most 6 counts,
    # each with at most 4 goes and a reset.
    MAX_HISTORY = 46

cdef struct DealtCards:
    Cards[4] hands
    Card starter
    Card extra

cdef struct Deal:
    DealtCards cards
    Cards[4] thrown
    Card[16] plays
    uint8_t[MAX_HISTORY] history  # 64 times the seat, plus a card, GO or RESET
    uint8_t dealer, played, events, starter_turned, crib_shown, crib_points
    uint8_t[4] pegged, shown
    short[4] scores  # at its end

cdef struct Game:
    Deal* deal  # the last of `deals`
    Deal* deals
    int number, room  # of deals
    int players, target, turn, winner
    Phase phase
    Cards[4] hands
    Cards legal
    short[4] scores
    int count, pile_size, said_go

cdef Cards crib(const Deal* deal) noexcept
cdef int deal_cards(Game* game, int dealer, const DealtCards* cards) except -1
cdef void begin_deal(Game* game, int dealer, const DealtCards* cards) noexcept
cdef bint is_legal(const Game* game, Cards cards) noexcept
cdef void forfeit(Game* game, int winner) noexcept
cdef void throw(Game* game, int seat, Cards cards) noexcept
cdef void play(Game* game, int seat, Card card) noexcept
cdef list scores_of(const Game* game)


cdef inline int left_of(const Game* game, int seat) noexcept:
    return seat + 1 if seat + 1 < game.players else 0


cdef inline int throw_size(const Game* game) noexcept:
    return 2 if game.players == 2 else 1


cdef inline const Card* pile(const Game* game) noexcept:
    return &game.deal.plays[game.deal.played - game.pile_size]


cdef inline void note(Game* game, int seat, int what) noexcept:
    game.deal.history[game.deal.events] = 64 * seat + what
    game.deal.events += 1


cdef inline void apply(Game* game, Cards cards) noexcept:
    """Make a move that `is_legal`."""
    game.hands[game.turn] ^= cards
    if game.phase == THROW:
        throw(game, game.turn, cards)
    else:
        play(game, game.turn, lowest(cards))


cdef inline int deals_ended(const Game* game) noexcept:
    return game.number if game.phase == OVER else game.number - 1
