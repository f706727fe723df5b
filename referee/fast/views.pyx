"""What a seat knows of a game that is kept in structs."""

from referee.cribbage.view import Phase as Waiting

from libc.string cimport memcpy

from referee.fast.cards cimport NO_CARD
from referee.fast.game cimport PLAY, THROW, Deal, Game
from referee.fast.seat_view cimport SeatView

PHASES = (Waiting.THROW, Waiting.PLAY, None, Waiting.OVER)


cdef void fill_view(const Game* game, int seat, SeatView view) noexcept:
    cdef const Deal* deal = game.deal
    view.players, view.target = game.players, game.target
    view.deal, view.dealer = game.number, deal.dealer
    view.seat, view.turn = seat, game.turn
    view.is_over = game.phase != THROW and game.phase != PLAY
    for each in range(4):
        view.scores[each] = game.scores[each]
    view.hand, view.thrown = game.hands[seat], deal.thrown[seat]
    view.legal = game.legal if seat == game.turn else 0
    view.starter = deal.cards.starter if deal.starter_turned else NO_CARD
    view.events, view.played = deal.events, deal.played
    view.pile_size, view.count = game.pile_size, game.count
    memcpy(view.history, deal.history, sizeof(view.history))
    memcpy(view.plays, deal.plays, sizeof(view.plays))


cdef object view_of(const Game* game, object rules, int seat):
    cdef SeatView view = SeatView.__new__(SeatView)
    fill_view(game, seat, view)
    return view.as_view(rules)
