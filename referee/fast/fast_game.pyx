"""Compiled `plain_game.py`: a game that keeps only its current deal, so a copy is one struct."""

from os import urandom

from referee.cribbage.game import Game as RuleBook
from referee.cribbage.deal import Illegal, IllegalMove
from referee.cribbage.deck import match_key
from referee.cribbage.game import check_start
from referee.cribbage.rules import Rules, winner_by_forfeit
from referee.fast.plain_game import check_playout, number_from

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from referee.fast.blake2 cimport new_hasher
from referee.fast.cards cimport (
    Card, Cards, lowest, names_of, only, rank, set_of, take_lowest, value,
)
from referee.fast.deck cimport Deck, cut_for_deal, dealt_cards
from referee.fast.game cimport (
    BETWEEN_DEALS, OVER, THROW, Deal, DealtCards, Game, apply, begin_deal, forfeit, is_legal,
    left_of, pile, scores_of, throw_size,
)
from referee.fast.redeal cimport Seen, below, lead_to, read_view, redeal, seat_of
from referee.fast.scoring cimport mean_show, play_points
from referee.fast.views cimport PHASES, view_of

cdef object USUAL_RULES = Rules()
cdef list MOVES = [None] * (52 * 52)  # by lowest card and highest, as each is first needed

cdef struct Position:
    Game game  # whose `deal` points at the next field
    Deal deal
    Deck deck


cdef inline int list_moves(const Game* game, Cards* moves) noexcept:
    """The legal moves, at most 15, in the rule book's order. Gives how many there are."""
    cdef Cards left = game.hands[game.turn] if game.phase == THROW else game.legal, first, rest
    cdef int size = 0
    while left:
        first, rest = only(take_lowest(&left)), left
        if game.phase != THROW or game.players > 2:
            moves[size], size = first, size + 1
            continue
        while rest:
            moves[size], size = first | only(take_lowest(&rest)), size + 1
    return size


cdef inline object named_move(Cards cards):
    cdef Cards higher = cards & (cards - 1)
    cdef int place = 52 * lowest(cards) + lowest(higher if higher else cards)
    if MOVES[place] is None:
        MOVES[place] = names_of(cards)
    return MOVES[place]


cdef Cards greedy_move(const Game* game, const Cards* moves, int size) noexcept:
    cdef Card[17] laid
    cdef double worth, most = -1
    cdef Cards best = 0
    cdef Card card
    memcpy(laid, pile(game), game.pile_size)
    for index in range(size):
        if game.phase == THROW:
            worth = mean_show(game.hands[game.turn] ^ moves[index], moves[index])
        else:
            card = laid[game.pile_size] = lowest(moves[index])
            worth = 100 * play_points(laid, game.pile_size + 1, game.count + value(card)) + rank(card)
        if worth > most:
            most, best = worth, moves[index]
    return best


cdef class FastGame:
    """A `Game` for search. Its `apply` gives no events, and it can play itself out."""

    cdef Position at
    cdef readonly object rules

    def __cinit__(self):
        """Until it is set up, it is a game that is over."""
        self.at.game.deal, self.at.game.phase = &self.at.deal, OVER
        self.at.game.players, self.rules = 2, USUAL_RULES

    def __init__(self, rules=None, seed=None, scores=None, dealer=None):
        cdef bytes key = urandom(32) if seed is None else match_key(str(seed), [])
        self.set_up(rules or USUAL_RULES, key, scores, dealer or 0)
        self.deal(cut_for_deal(&self.at.deck) if dealer is None else seat_of(dealer, self.at.game.players))

    cdef int set_up(self, rules, bytes key, scores, dealer) except -1:
        cdef int players = rules.players, target = rules.target
        cdef short[4] start = [0, 0, 0, 0]
        cdef bint usual = scores is None or len(scores) == players
        if not (2 <= players <= 4 and 1 <= target <= 1000):
            raise ValueError(f"these rules are out of bounds: {rules}")
        for seat in range(players if usual and scores is not None else 0):
            usual = usual and 0 <= scores[seat] < target
            start[seat] = scores[seat] if usual else 0
        if not usual or players == 4 or not 0 <= dealer < players:
            check_start(rules, (0,) * players if scores is None else scores, dealer)
        memset(&self.at, 0, sizeof(Position))
        self.at.game.deal, self.at.game.phase, self.rules = &self.at.deal, OVER, rules
        self.at.game.players, self.at.game.target, self.at.game.scores = players, target, start
        self.at.deck = Deck(new_hasher(20, key, b"cards"), players, 1, 0)
        return 0

    @cython.final
    cdef void deal(self, int dealer) noexcept:
        self.at.game.number += 1
        cdef DealtCards cards = dealt_cards(&self.at.deck, self.at.game.number)
        begin_deal(&self.at.game, dealer, &cards)

    @cython.final
    cdef inline void make(self, Cards cards) noexcept:
        apply(&self.at.game, cards)
        if self.at.game.phase == BETWEEN_DEALS:
            self.deal(left_of(&self.at.game, self.at.deal.dealer))

    @classmethod
    def from_view(cls, view, seed=None):
        """A game that gives the seat this very view, with all that it has not seen dealt afresh."""
        cdef FastGame made = FastGame.__new__(cls)
        cdef Game* game = &made.at.game
        cdef uint64_t chance = number_from(seed)
        cdef Seen seen
        cdef DealtCards cards
        cdef Cards[4] thrown
        if view.phase == PHASES[<int> OVER]:
            raise ValueError("the game of this view is over")
        made.set_up(view.rules, (<char*> &chance)[:8], view.scores, view.dealer)
        read_view(&seen, view, game.players)
        cdef short[4] scores = game.scores
        cdef int target = game.target
        if not 0 < view.deal < 1 << 30:
            raise ValueError(f"a view's `deal` counts from 1, and cannot be {view.deal!r}")
        game.number, game.target = view.deal, 30000  # so that nobody wins on the way
        for _ in range(1000):
            if redeal(&seen, &chance, &cards, thrown):
                begin_deal(game, seen.dealer, &cards)
                if lead_to(&seen, game, thrown):
                    game.scores, game.target = scores, target
                    return made
                game.scores = scores
        raise ValueError("no deal leads to this view: its history is at odds with the rules")

    def copy(self):
        """A game that plays on by itself, with the same cards to come."""
        cdef FastGame duplicate
        duplicate = FastGame.__new__(FastGame) if type(self) is FastGame else FastGame.__new__(type(self))
        duplicate.at, duplicate.rules = self.at, self.rules
        duplicate.at.game.deal = &duplicate.at.deal
        return duplicate

    def __reduce__(self):
        return type(self), (self.rules, 0), (<char*> &self.at)[:sizeof(Position)]

    def __setstate__(self, bytes state not None):
        if len(state) != sizeof(Position):
            raise ValueError("this game was pickled by another build")
        memcpy(&self.at, <const char*> state, sizeof(Position))
        self.at.game.deal = &self.at.deal

    @property
    def turn(self):
        return self.at.game.turn

    @property
    def phase(self):
        return PHASES[<int> self.at.game.phase]

    @property
    def scores(self):
        return tuple(scores_of(&self.at.game))

    @property
    def winner(self):
        return self.at.game.winner if self.at.game.phase == OVER else None

    @property
    def legal(self):
        return names_of(self.at.game.legal)

    def view(self, seat):
        return view_of(&self.at.game, self.rules, seat_of(seat, self.at.game.players))

    def legal_moves(self):
        cdef Cards[15] moves
        cdef int size = list_moves(&self.at.game, moves)
        return [named_move(moves[index]) for index in range(size)]

    def apply(self, move):
        """Make the move of the seat on turn, and all that follows until somebody must move."""
        cdef Game* game = &self.at.game
        cdef Cards cards = set_of(move, throw_size(game) if game.phase == THROW else 1)
        if not is_legal(game, cards):
            self.refuse_if_over()
            RuleBook.from_view(self.view(game.turn), 0).apply(move)  # which says what is wrong
            return self.apply(tuple([str(card) for card in move]))
        self.make(cards)

    cdef int refuse_if_over(self) except -1:
        if self.at.game.phase == OVER:
            raise IllegalMove(Illegal.GAME_OVER, "the game is over")
        return 0

    def forfeit(self, seat):
        """The seat's side stays where it stands, and the winner moves to the target."""
        cdef int players = self.at.game.players, loser = seat_of(seat, players)
        self.refuse_if_over()
        winner = winner_by_forfeit(self.rules, self.scores, self.at.deal.dealer, loser)
        forfeit(&self.at.game, seat_of(winner, players))

    def playout(self, policy, until="deal", seed=None):
        """Play on in every seat, as the house bot `random` or `greedy` would."""
        check_playout(policy, until)
        cdef bint at_random = policy == "random", whole = until == "game"
        cdef uint64_t chance = number_from(seed) if at_random else 0
        cdef Game* game = &self.at.game
        cdef int deal = game.number, size
        cdef Cards[15] moves
        while game.phase != OVER and (whole or game.number == deal):
            size = list_moves(game, moves)
            self.make(moves[below(&chance, size)] if at_random else greedy_move(game, moves, size))
