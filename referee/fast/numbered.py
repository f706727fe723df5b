"""Games that take moves as sets of numbered cards, on the rule book.

Where the engine is compiled, `numbered.pyx` is loaded in this module's place.
"""

from collections.abc import Sequence
from copy import copy

from msgspec.structs import replace

from referee.cribbage.deal import IllegalMove
from referee.cribbage.deck import DealtCards, Deck
from referee.cribbage.game import Game, endless_game
from referee.cribbage.rules import Rules
from referee.cribbage.view import OVER
from referee.fast import bits
from referee.fast.seat_view import SeatView
from referee.match.randoms import Randoms
from referee.match.rounds import Fixture
from referee.match.table import Table


class OneDeal:
    """A deal of chosen cards. It starts from level scores, with a target that it cannot reach."""

    def __init__(self) -> None:
        self._hands = [0] * 4

    def give(self, seat: int, cards: bits.Cards) -> None:
        """Choose a seat's cards for the next `deal`."""
        self._hands[seat] = cards

    def deal(self, players: int, dealer: int, starter: bits.Cards, extra: bits.Cards) -> None:
        """Start afresh. `extra` is the deck's card in the crib, which only three players have."""
        hands = tuple(map(bits.names_of, self._hands[:players]))
        cards = DealtCards(hands, *bits.names_of(starter), *bits.names_of(extra))
        self._game = endless_game(cards, dealer)
        self._deal = self._game.deal

    def take_scores(self, view: SeatView) -> None:
        """Play on from the view's scores, to its target."""
        self._game.rules = Rules(view.players, view.target)
        self._game.scores = tuple(view.scores[: view.players])

    def copy(self) -> "OneDeal":
        """Return a deal that plays on by itself. This one must not be over."""
        duplicate = copy(self)
        duplicate._game = self._game.copy()
        duplicate._deal = duplicate._game.deal
        return duplicate

    def turn(self) -> int:
        return self._game.turn

    def see(self, seat: int, view: SeatView) -> None:
        """Fill in a seat's view, which is over once the deal is."""
        seen = self._game.view(seat)
        if self._game.past:
            seen = replace(seen, phase=OVER, hand=(), history=self._deal.history)
        view.read(seen)

    def move(self, cards: bits.Cards) -> None:
        """Make the move of the seat on turn, or raise `ValueError`."""
        if self._game.past:
            raise ValueError("the deal is over")
        self._game.apply(bits.names_of(cards))

    def pegged(self, seat: int) -> int:
        """Return a seat's points in the play, with heels."""
        return self._deal.pegged[seat]


class PackGame:
    """A game that can be started again and again, each time on another pack of a key's cards."""

    def __init__(self, rules: Rules, key: bytes, scores: Sequence[int], dealer: int | None) -> None:
        self._rules = rules
        self._key = key
        self._scores = scores
        self._dealer = dealer

    def start(self, number: int) -> None:
        """Start on the pack of this number. Nothing else may be called before this."""
        deck = Deck(self._rules, self._key, number)
        game = Game(self._rules, scores=self._scores, dealer=self._dealer, deck=deck)
        self._randoms = Randoms.of_pack(self._key, number, 0)
        self._table = Table(game, Fixture(number, number, 0, []), self._randoms)

    def turn(self) -> int:
        return self._table.game.turn

    def see(self, seat: int, view: SeatView) -> None:
        view.read(self._table.game.view(seat))

    def try_move(self, cards: bits.Cards) -> bool:
        """Make the move of the seat on turn if it is legal, and say whether it was."""
        try:
            self._table.move(bits.names_of(cards))
        except IllegalMove:
            return False
        return True

    def random(self) -> int:
        """Return the `random` of the request that is due."""
        return self._randoms.number(self._table.game.view(self.turn()))

    def request(self) -> str:
        return self._table.request()

    def results(self, seat: int) -> list[str]:
        """Return a `result` line for each deal that has ended since the seat last had one."""
        return self._table.results(seat)
