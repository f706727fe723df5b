"""Referee a logged game again, by the rule book."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.cribbage.cards import Card, CardError, Move, in_order, parse_cards
from referee.cribbage.deal import IllegalMove
from referee.cribbage.deck import DealtCards
from referee.cribbage.events import Event
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase, View
from referee.formats.log import DealRecord, GameRecord, LogError, read_deals
from referee.match.randoms import Randoms
from referee.match.rounds import Fixture
from referee.match.table import Table, points_by_seat


class Mismatch(LogError):
    """The rules could not have produced a logged game."""


class Decision(NamedTuple):
    view: View
    request: str  # up to `more`
    move: Move  # empty if the request was forfeited


class Replay:
    """Plays a logged game again, and raises `Mismatch` where it breaks the rules."""

    def __init__(self, rules: Rules, record: GameRecord) -> None:
        self._record = record
        self._rules = rules
        self._number = 1  # of the deal being checked
        try:
            self._deals = read_deals(record)
        except LogError as error:
            raise LogError(f"game {record.game}: in `deals`: {error}") from None
        self.game = Game(rules, deck=self)
        fixture = Fixture(record.game, record.round, 0, record.seats)
        self.table = Table(self.game, fixture, Randoms(record.chance))

    def run(self) -> Game:
        for _ in self._moves():
            pass
        return self.game

    def decisions(self) -> Iterator[Decision]:
        """Yield each choice that a seat was asked to make."""
        for cards in self._moves():
            if not self.table.forced_move():
                yield Decision(self.game.view(self.game.turn), self.table.request(), cards)

    def events(self) -> list[Event]:
        events: list[Event] = [self.game.deal.dealt]
        self.table.watch = events.extend
        self.run()
        return events

    def comment(self, deal: int, cards: Sequence[Card]) -> str:
        """Return what the bot said with the move of these cards."""
        return (self._deals[deal - 1].comments or {}).get(" ".join(cards), "")

    def first_dealer(self) -> int:
        dealer = self._deals[0].dealer if self._deals else 0
        if dealer >= self._rules.players:
            raise self._mismatch(f"there is no seat {dealer} to deal")
        return dealer

    def deal(self, number: int) -> DealtCards:
        if number > 1:
            self._check_deal()
        self._number = number
        if number > len(self._deals):
            raise self._mismatch("the log stops before anyone has won")
        logged = self._deals[number - 1]
        players = self._rules.players
        size = self._rules.hand_size
        hands = tuple(in_order(self._cards(hand)) for hand in logged.hands)
        if [len(hand) for hand in hands] != [size] * players or len(logged.thrown) != players:
            raise self._mismatch(
                f"a deal has {players} hands of {size} cards, and a throw for each"
            )
        starter = self._cards(logged.starter)
        extra = self._cards(logged.extra)
        if not starter and None in logged.thrown:  # it was never turned
            starter = [""]
        if len(starter) != 1 or len(extra) != (players == 3):
            raise self._mismatch("a deal has one `starter`, and with three players one `extra`")
        self._cards(" ".join([*logged.hands, *starter, *extra]))  # no card is dealt twice
        self._plays = self._cards(logged.plays)
        return DealtCards(hands, *starter, *extra)

    def _moves(self) -> Iterator[Move]:
        """Yield each logged move, just before it is made."""
        game = self.game
        while game.winner is None:
            cards = self._next_move(self._deals[game.deal.number - 1])
            yield cards
            try:
                if cards:
                    self.table.move(cards)
                else:
                    self.table.forfeit(game.turn)
            except IllegalMove as error:
                problem = f"illegal {game.phase.value} by seat {game.turn}: {error}"
                raise self._mismatch(problem) from None
        self._check_deal()
        self._check_end()

    def _mismatch(self, what: str) -> Mismatch:
        return Mismatch(f"game {self._record.game}, deal {self._number}: {what}")

    def _cards(self, text: str | None) -> list[Card]:
        try:
            return parse_cards(text or "")
        except CardError as error:
            raise self._mismatch(str(error)) from None

    def _next_move(self, logged: DealRecord) -> Move:
        game = self.game
        fault = self._record.fault
        if game.phase is Phase.PLAY:
            made = len(game.deal.plays)
            cards = self._plays[made : made + 1]
        else:
            cards = self._cards(logged.thrown[game.turn])
        if cards:
            return in_order(cards)
        if fault and game.phase is Phase.THROW and not logged.thrown[fault.seat]:
            game.turn = fault.seat  # seats may be asked for their throws in any order
        if not fault or fault.seat != game.turn or self.table.forced_move():
            raise self._mismatch(f"seat {game.turn}'s {game.phase.value} is missing")
        return ()

    def _check_deal(self) -> None:
        deal = self.game.deal
        logged = self._deals[self._number - 1]
        if logged.dealer != deal.dealer:
            raise self._mismatch(f"it is seat {deal.dealer}'s deal, not seat {logged.dealer}'s")
        if len(self._plays) > len(deal.plays):
            raise self._mismatch(
                f"{self._plays[len(deal.plays)]} is played after the play has ended"
            )
        if tuple(logged.scores) not in (deal.scores, self.game.scores):  # a forfeit parts them
            problem = f"the log has scores {logged.scores}; the rules give {list(deal.scores)}"
            raise self._mismatch(problem)

    def _check_end(self) -> None:
        game = self.game
        record = self._record
        if len(self._deals) > game.deal.number:
            raise self._mismatch("the game ends here, but the log has more deals")
        if record.fault and self._rules.target in game.deal.scores:
            raise self._mismatch("the log has a fault, but the game was played to its end")
        for name, logged, true in (
            ("final scores", record.scores, list(game.scores)),
            ("winner", record.winner, game.winner),
            ("points", record.points, points_by_seat(game)),
        ):
            if logged is not None and logged != true:
                raise self._mismatch(f"the log has {name} {logged}; the rules give {true}")
