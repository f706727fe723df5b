"""This mirrors `encoding.py`, for a game that is kept in structs."""

from libc.string cimport memcpy

from referee.fast.cards cimport Card, Cards, lowest, only, rank, size_of, take_lowest, value
from referee.fast.game cimport GO, RESET, THROW, Deal, Game, is_legal, pile
from referee.fast.scoring cimport MAX_COUNT, mean_show, play_points, show_points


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
