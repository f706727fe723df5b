"""Play a game, from the cut for deal to the win. Moves go in, and events come out."""

import copy
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Self

from referee.cribbage.cards import Card, Move, in_order, value, without
from referee.cribbage.deal import Deal, Illegal, IllegalMove
from referee.cribbage.deck import CardSource, DealtCards, seeded_deck
from referee.cribbage.events import (
    CountReset,
    Dealt,
    Event,
    PeggedGo,
    Played,
    PlayEvent,
    SaidGo,
    Shown,
    StarterTurned,
    Threw,
    Won,
)
from referee.cribbage.redeal import StackedDeck, redeal
from referee.cribbage.rules import (
    MAX_COUNT,
    MAX_TARGET,
    Rules,
    clockwise_after,
    left_of,
    playable,
    winner_by_forfeit,
)
from referee.cribbage.scoring import GO_POINTS, heels, play_points, show_points
from referee.cribbage.view import OVER, PLAY, THROW, Phase, View

_played = cache(Played)


class Game:
    """Waits in `phase` for the seat `turn` to move, until there is a `winner`.

    Without a `seed` the cards are drawn afresh, and without a `dealer` the seats cut for deal.
    """

    __slots__ = ("_deck", "deal", "legal", "past", "phase", "rules", "scores", "turn", "winner")
    deal: Deal
    phase: Phase
    turn: int
    legal: tuple[Card, ...]  # in the play, the cards that the seat on turn may choose from

    def __init__(
        self,
        rules: Rules | None = None,
        seed: int | str | None = None,
        scores: Sequence[int] | None = None,
        dealer: int | None = None,
        *,
        deck: CardSource | None = None,
    ) -> None:
        self.rules = rules = rules or Rules()
        self.scores = (0,) * rules.players if scores is None else tuple(scores)
        check_start(rules, self.scores, dealer or 0)
        self.winner: int | None = None  # a side
        self.past: tuple[Deal, ...] = ()  # the deals before this one
        self._deck = deck or seeded_deck(rules, seed)
        self._deal_cards(1, self._deck.first_dealer() if dealer is None else dealer)

    @classmethod
    def from_view(cls, view: View, seed: int | str | None = None) -> Self:
        """Return a game that gives the seat this view, with its unseen cards dealt afresh."""
        rng = random.Random(seed)
        later = seeded_deck(view.rules, rng.getrandbits(64))
        return cls._leading_to(view, partial(redeal, view, rng), later)

    @classmethod
    def _leading_to(
        cls, view: View, deal_afresh: Callable[[], tuple[DealtCards, list[Move]]], later: CardSource
    ) -> Self:
        if view.phase is OVER:
            raise ValueError("the game of this view is over")
        endless = Rules(view.players, MAX_TARGET)
        # A second try is needed only if another seat is on turn, and was left with no card to fit.
        for _ in range(1000):
            cards, moves = deal_afresh()
            game = cls(endless, dealer=view.dealer, deck=StackedDeck(cards, later))
            with suppress(IllegalMove):
                for move in moves:
                    game.apply(move)
                game.rules = view.rules
                game.scores = view.scores
                game.deal.number = view.deal
                if (game.turn, game.deal.pile) == (view.turn, view.pile):
                    return game
        raise ValueError("no deal leads to this view: its history is at odds with the rules")

    def copy(self) -> Self:
        """Return a game that plays on by itself, with the same cards to come."""
        duplicate = copy.copy(self)
        duplicate.deal = self.deal.copy()
        return duplicate

    def view(self, seat: int) -> View:
        if not 0 <= seat < len(self.scores):
            raise ValueError(f"there is no seat {seat!r} among {self.rules.players} players")
        deal = self.deal
        return View(
            self.rules,
            self.phase,
            seat,
            self.turn,
            deal.number,
            deal.dealer,
            self.scores,
            deal.hands[seat],
            deal.thrown[seat],
            deal.starter,
            deal.pile,
            deal.history,
            deal.count,
            self.legal if seat == self.turn else (),
        )

    def legal_moves(self) -> list[Move]:
        return self.view(self.turn).legal_moves()

    def apply(self, move: Sequence[Card]) -> list[Event]:
        """Make the move of the seat on turn, and all that follows until somebody must move."""
        if self.winner is not None:
            raise IllegalMove(Illegal.GAME_OVER, "the game is over")
        if not isinstance(move, (tuple, list)):
            problem = f'a move is a tuple of cards, such as ("5H",), not {move!r}'
            raise IllegalMove(Illegal.NOT_CARDS, problem)
        rule = self._throw if self.phase is THROW else self._play
        return self._until_won(rule(self.turn, tuple(move)))

    def forfeit(self, seat: int) -> list[Event]:
        """The seat's side stays where it stands, and the winner moves to the target."""
        if self.winner is not None:
            raise IllegalMove(Illegal.GAME_OVER, "the game is over")
        self.deal.scores = self.scores
        winner = winner_by_forfeit(self.rules, self.scores, self.deal.dealer, seat)
        self._peg(winner, self.rules.target)
        self.phase = OVER
        self.legal = ()
        return [Won(winner)]

    # The rules follow in the order of a deal. Each yields an event as soon as it has happened.

    def _until_won(self, steps: Iterator[Event]) -> list[Event]:
        """The game ends the instant that a side reaches the target. Nothing more is counted."""
        events = []
        for event in steps:
            events.append(event)
            if self.winner is not None:
                self.phase = OVER
                self.legal = ()
                self.deal.scores = self.scores
                return [*events, Won(self.winner)]
        return events

    def _peg(self, seat: int, points: int) -> None:
        """Partners share one score, which stops at the target."""
        rules = self.rules
        scores = list(self.scores)
        scores[seat] = min(scores[seat] + points, rules.target)
        if rules.players == 4:
            scores[(seat + 2) % 4] = scores[seat]
        self.scores = tuple(scores)
        if scores[seat] == rules.target:
            self.winner = rules.side_of(seat)

    def _deal_cards(self, number: int, dealer: int) -> None:
        self.deal = Deal.of(number, dealer, self._deck.deal(number))
        self.phase = THROW
        self.turn = left_of(dealer, self.rules.players)
        self.legal = ()

    def _throw(self, seat: int, cards: Move) -> Iterator[Event]:
        """Each seat throws to the crib, the dealer last."""
        deal = self.deal
        deal.check_throw(seat, cards)
        deal.hands[seat] = without(deal.hands[seat], cards)
        deal.thrown[seat] = in_order(cards)
        self.turn = left_of(seat, self.rules.players)
        yield Threw(seat, deal.thrown[seat])
        if seat == deal.dealer:
            yield self._turn_starter()
            self.phase = PLAY
            self.legal = deal.hands[self.turn]

    def _turn_starter(self) -> StarterTurned:
        deal = self.deal
        deal.starter = starter = deal.cards.starter
        points = heels(starter)
        self._peg_in_play(deal.dealer, points)
        return StarterTurned(deal.dealer, starter, points)

    def _play(self, seat: int, cards: Move) -> Iterator[Event]:
        """A seat lays a card on the pile, and pegs what it makes."""
        deal = self.deal
        deal.check_play(seat, cards)
        deal.hands[seat] = without(deal.hands[seat], cards)
        deal.pile += cards
        deal.count += value(cards[0])
        points = play_points(deal.pile)
        if points:
            self._peg_in_play(seat, points)
        yield self._add_to_history(_played(seat, cards[0], points))
        yield from self._pass_turn(seat)

    def _pass_turn(self, last: int) -> Iterator[Event]:
        """The next seat that can play must. One that cannot says go, and is passed over."""
        deal = self.deal
        count = self.deal.count
        if count < MAX_COUNT:
            for seat in clockwise_after(last, self.rules.players):
                if legal := playable(deal.hands[seat], count):
                    self.turn = seat
                    self.legal = legal
                    return
                if deal.hands[seat] and seat not in deal.said_go:
                    deal.said_go += (seat,)
                    yield self._add_to_history(SaidGo(seat))
            yield self._peg_go(last)
        if any(deal.hands):
            yield self._start_count_again(last)
        else:
            yield from self._show()
            yield self._next_deal()

    def _peg_go(self, last: int) -> PeggedGo:
        """The last card of a count that stops short of 31 pegs 1."""
        self._peg_in_play(last, GO_POINTS)
        return PeggedGo(last, GO_POINTS, last_card=not any(self.deal.hands))

    def _start_count_again(self, last: int) -> PlayEvent:
        """The next seat with cards, after the last to play, leads."""
        deal = self.deal
        deal.pile = ()
        deal.count = 0
        deal.said_go = ()
        seats = clockwise_after(last, self.rules.players)
        self.turn = next(seat for seat in seats if deal.hands[seat])
        self.legal = deal.hands[self.turn]
        return self._add_to_history(CountReset())

    def _show(self) -> Iterator[Event]:
        """Hands are counted from the dealer's left, the dealer's last, and then the crib."""
        deal = self.deal
        starter = self.deal.cards.starter
        for seat in clockwise_after(deal.dealer, self.rules.players):
            hand = deal.kept(seat)
            deal.shown[seat] = show_points(hand, starter)
            self._peg(seat, deal.shown[seat])
            yield Shown(seat, hand, deal.shown[seat], crib=False)
        crib = deal.crib
        deal.crib_shown = True
        deal.crib_points = show_points(crib, starter, crib=True)
        self._peg(deal.dealer, deal.crib_points)
        yield Shown(deal.dealer, crib, deal.crib_points, crib=True)

    def _next_deal(self) -> Dealt:
        """The deal moves clockwise."""
        ended = self.deal
        ended.scores = self.scores
        self.past += (ended,)
        self._deal_cards(ended.number + 1, left_of(ended.dealer, self.rules.players))
        return self.deal.dealt

    def _peg_in_play(self, seat: int, points: int) -> None:
        self.deal.pegged[seat] += points
        self._peg(seat, points)

    def _add_to_history(self, event: PlayEvent) -> PlayEvent:
        self.deal.history += (event,)
        return event


def endless_game(cards: DealtCards, dealer: int) -> Game:
    """Return a game from level scores, whose first deal has these cards and cannot end it."""
    rules = Rules(len(cards.hands), MAX_TARGET)
    return Game(rules, dealer=dealer, deck=StackedDeck(cards, seeded_deck(rules, 0)))


def check_start(rules: Rules, scores: Sequence[int], dealer: int) -> None:
    """Raise `ValueError` unless a game could stand at these scores with this dealer."""
    if len(scores) != rules.players:
        raise ValueError(f"`scores` needs one for each of {rules.players} seats, not {len(scores)}")
    if not all(score in range(rules.target) for score in scores):
        raise ValueError(f"`scores` must be from 0 to {rules.target - 1}, not {list(scores)}")
    if any(score != scores[rules.side_of(seat)] for seat, score in enumerate(scores)):
        raise ValueError(f"partners share one score, so `scores` cannot be {list(scores)}")
    if dealer not in range(rules.players):
        raise ValueError(f"`dealer` must be a seat from 0 to {rules.players - 1}, not {dealer!r}")
