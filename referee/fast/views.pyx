"""The rule book's `View` of a game that is kept in structs."""

from referee.cribbage import CountReset, Played, SaidGo, View
from referee.cribbage import Phase as Waiting

from referee.fast.cards cimport NAMES, names_of, value
from referee.fast.game cimport GO, RESET, Deal, Game, pile, scores_of
from referee.fast.scoring cimport play_points

PHASES = (Waiting.THROW, Waiting.PLAY, None, Waiting.OVER)
cdef dict PLAYED = {}  # the events that have been made, which are frozen


cdef tuple history_of(const Deal* deal):
    cdef int played = 0, first = 0, count = 0, seat, what, points
    events = []
    for index in range(deal.events):
        seat, what = deal.history[index] // 64, deal.history[index] % 64
        if what == RESET:
            first, count, event = played, 0, CountReset()
        elif what == GO:
            event = SaidGo(seat)
        else:
            played, count = played + 1, count + value(what)
            points = play_points(&deal.plays[first], played - first, count)
            key = 256 * points + deal.history[index]
            event = PLAYED.get(key) or PLAYED.setdefault(key, Played(seat, NAMES[what], points))
        events.append(event)
    return tuple(events)


cdef object view_of(const Game* game, object rules, int seat):
    cdef const Deal* deal = game.deal
    return View(
        rules,
        PHASES[<int> game.phase],
        seat,
        game.turn,
        game.number,
        deal.dealer,
        tuple(scores_of(game)),
        names_of(game.hands[seat]),
        names_of(deal.thrown[seat]),
        NAMES[deal.cards.starter] if deal.starter_turned else None,
        tuple([NAMES[pile(game)[place]] for place in range(game.pile_size)]),
        history_of(deal),
        game.count,
        names_of(game.legal if seat == game.turn else 0),
    )
