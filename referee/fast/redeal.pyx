"""Deal hidden cards just as `plain_game.FastGame.from_view` does."""

from referee.cribbage.events import Played, SaidGo

from libc.stdint cimport uint64_t
from libc.string cimport memset

from referee.fast.cards cimport (
    ALL_CARDS, NO_CARD, Card, Cards, lowest, only, set_of, size_of, value,
)
from referee.fast.game cimport PLAY, THROW, DealtCards, Game, apply, is_legal
from referee.fast.scoring cimport MAX_COUNT, playable
from referee.fast.views cimport PHASES


cdef Cards pick(uint64_t* chance, Cards* pool, Cards allowed, int size) noexcept:
    """Take so many allowed cards from the pool at random, or as many as it has."""
    cdef Cards taken = 0, rest
    for _ in range(min(size, size_of(pool[0] & allowed))):
        rest = pool[0] & allowed
        for _ in range(below(chance, size_of(rest))):
            rest &= rest - 1
        taken |= only(lowest(rest))
        pool[0] &= ~taken
    return taken


cdef int seat_of(object number, int players) except -1:
    if not 0 <= number < players:
        raise ValueError(f"there is no seat {number!r} among {players} players")
    return number


cdef Cards see(Seen* seen, object names) except? 0:
    cdef Cards cards = set_of(names, len(names))
    if size_of(cards & seen.unseen) != len(names):
        raise ValueError(f"in this view, {names!r} are not cards, or are in two places")
    seen.unseen ^= cards
    return cards


cdef int read_view(Seen* seen, object view, int players) except -1:
    cdef int count = 0, seat
    cdef Card card
    memset(seen, 0, sizeof(Seen))
    seen.players, seen.unseen, seen.throwing = players, ALL_CARDS, view.phase == PHASES[<int> THROW]
    seen.seat, seen.turn = seat_of(view.seat, players), seat_of(view.turn, players)
    seen.dealer, seen.pile_size = seat_of(view.dealer, players), len(view.pile)
    seen.hand, seen.thrown = see(seen, view.hand), see(seen, view.thrown)
    seen.starter = NO_CARD if view.starter is None else lowest(see(seen, (view.starter,)))
    for event in view.history:
        if type(event) is Played and seen.played < 16:
            card = seen.plays[seen.played] = lowest(see(seen, (event.card,)))
            seen.laid[seat_of(event.seat, players)] |= only(card)
            seen.played, count = seen.played + 1, count + value(card)
        elif type(event) is SaidGo:
            seat = seat_of(event.seat, players)
            seen.ruled_out[seat] = max(seen.ruled_out[seat], MAX_COUNT - count)
        else:
            count = 0
    return 0


cdef bint redeal(const Seen* seen, uint64_t* chance, DealtCards* cards, Cards* thrown) noexcept:
    """False if there are not the cards for it. The seats that are hardest to suit go first."""
    cdef Cards pool = seen.unseen, allowed
    cdef int throw = 2 if seen.players == 2 else 1, served = 1 << seen.seat, seat
    memset(cards, 0, sizeof(DealtCards))
    cards.hands[seen.seat] = seen.hand | seen.thrown | seen.laid[seen.seat]
    for _ in range(seen.players - 1):
        seat = -1
        for other in range(seen.players):
            if not served & 1 << other and (seat < 0 or seen.ruled_out[other] > seen.ruled_out[seat]):
                seat = other
        served |= 1 << seat
        allowed = ALL_CARDS ^ playable(ALL_CARDS, MAX_COUNT - seen.ruled_out[seat])
        cards.hands[seat] = seen.laid[seat] | pick(chance, &pool, allowed, 4 - size_of(seen.laid[seat]))
    for seat in range(seen.players):
        thrown[seat] = seen.thrown if seat == seen.seat else pick(chance, &pool, ALL_CARDS, throw)
        cards.hands[seat] |= thrown[seat]
        if size_of(cards.hands[seat]) != 4 + throw:
            return False
    cards.starter, cards.extra = seen.starter, NO_CARD
    if cards.starter == NO_CARD:
        cards.starter = lowest(pick(chance, &pool, ALL_CARDS, 1))
    if seen.players == 3:
        cards.extra = lowest(pick(chance, &pool, ALL_CARDS, 1))
    return True


cdef bint lead_to(const Seen* seen, Game* game, const Cards* thrown) noexcept:
    """Make the moves from a fresh deal to the view, and say whether they end there."""
    while game.phase == THROW and not (seen.throwing and game.turn == seen.turn):
        if not is_legal(game, thrown[game.turn]):
            return False
        apply(game, thrown[game.turn])
    for index in range(seen.played):
        if game.phase != PLAY or not is_legal(game, only(seen.plays[index])):
            return False
        apply(game, only(seen.plays[index]))
    if game.phase != (THROW if seen.throwing else PLAY):
        return False
    return game.turn == seen.turn and game.pile_size == seen.pile_size
