"""Write requests as `formats/protocol.py` does, and deals as `formats/log.py` does."""

from referee.cribbage.cards import DECK

from libc.stdint cimport uint32_t

from referee.fast.cards cimport NO_CARD, Cards
from referee.fast.deck cimport TOKEN
from referee.fast.game cimport RESET, THROW, Deal, Game, crib, pile, throw_size
from referee.fast.text cimport (
    Word, put, put_bytes, put_card, put_cards, put_number, put_row, put_scores, put_word, word_of,
)


cdef inline char* put_seating(char* at, const char* token, int number, int seat, int dealer) noexcept:
    at = put_bytes(put(at, " game="), token, TOKEN)
    at = put_number(put(at, " deal="), number)
    at = put_number(put(at, " seat="), seat)
    return put_number(put(at, " dealer="), dealer)


cdef Word[256] ENTRIES  # of a history, each with a comma
ENTRIES[RESET] = word_of(b"reset,")
for _seat in range(4):
    for _what, _name in enumerate([*DECK, "go"]):
        ENTRIES[64 * _seat + _what] = word_of(f"{_seat}:{_name},".encode())


cdef inline char* put_history(char* at, const Deal* deal) noexcept:
    for index in range(deal.events):
        at = put_word(at, &ENTRIES[deal.history[index]])
    return at - (deal.events > 0)


cdef char* put_request(char* at, const Game* game, const char* token, uint32_t random) noexcept:
    cdef int seat = game.turn
    at = put(at, "discard") if game.phase == THROW else put(at, "play")
    at = put_seating(at, token, game.number, seat, game.deal.dealer)
    at = put_scores(put(at, " scores="), game.scores, game.players)
    at = put_cards(put(at, " hand="), game.hands[seat], c",")
    if game.phase == THROW:
        at = put_number(put(at, " throw="), throw_size(game))
    else:
        at = put_cards(put(at, " thrown="), game.deal.thrown[seat], c",")
        at = put_card(put(at, " starter="), game.deal.cards.starter)
        at = put_number(put(at, " count="), game.count)
        at = put_row(put(at, " pile="), pile(game), game.pile_size, c",")
        at = put_history(put(at, " history="), game.deal)
        at = put_cards(put(at, " legal="), game.legal, c",")
    return put_number(put(at, " random="), random)


cdef char* put_result(char* at, Game* game, int number, const char* token, int seat) noexcept:
    cdef Deal* deal = &game.deals[number - 1]
    cdef bint last = number == game.number
    at = put_seating(put(at, "result"), token, number, seat, deal.dealer)
    cdef short* scores = <short*> deal.scores
    if last:  # a forfeit parts the two
        scores = <short*> game.scores
    at = put_scores(put(at, " scores="), scores, game.players)
    at = put_row(put(at, " starter="), &deal.cards.starter, deal.starter_turned, c",")
    at = put_history(put(at, " history="), deal)
    at = put_cards(put(at, " crib="), crib(deal) if deal.crib_shown else 0, c",")
    return put_number(put(at, " winner="), game.winner) if last else at


cdef inline char* put_each_seats(char* at, const Cards* cards, int players) noexcept:
    for seat in range(players):
        if cards[seat]:
            at = put(put_cards(put(at, '"'), cards[seat], c" "), '",')
        else:
            at = put(at, "null,")
    return at - 1


cdef char* put_deal(char* at, const Deal* deal, int players) noexcept:
    """A deal's record, short of any comments and of its closing brace."""
    at = put_number(put(at, '{"dealer":'), deal.dealer)
    at = put_each_seats(put(at, ',"hands":['), deal.cards.hands, players)
    at = put_each_seats(put(at, '],"thrown":['), deal.thrown, players)
    at = put_card(put(at, '],"starter":"'), deal.cards.starter)
    at = put_row(put(at, '","plays":"'), deal.plays, deal.played, c" ")
    at = put(put_scores(put(at, '","scores":['), deal.scores, players), "]")
    if deal.cards.extra != NO_CARD:
        at = put(put_card(put(at, ',"extra":"'), deal.cards.extra), '"')
    return at


cdef tuple points_of_seat(const Game* game, int seat):
    """As `points_by_seat`."""
    cdef int[7] totals = [0, 0, 0, 0, 0, 0, 0]
    cdef const Deal* deal
    cdef int first
    for index in range(game.number - 1):
        deal = &game.deals[index]
        first = 0 if deal.dealer == seat else 4
        totals[first] += 1
        totals[first + 1] += deal.pegged[seat]
        totals[first + 2] += deal.shown[seat]
        totals[3] += deal.crib_points if deal.dealer == seat else 0
    return totals[0], totals[1], totals[2], totals[3], totals[4], totals[5], totals[6]
