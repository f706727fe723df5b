"""Referee a logged game again, with the rules that played it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from referee._cards import Card, CardError, in_order, parse_cards
from referee._deck import Randoms
from referee._log import DealRecord, GameRecord, LogError, read_deals
from referee._rules import Cards, Game, IllegalMove, Rules
from referee._table import Table, points_by_seat


class Mismatch(LogError):
    """A logged game that the rules could not have produced."""


class Replay:
    """`decisions()` runs the game, and raises `Mismatch` where the log parts from the rules."""

    def __init__(
        self,
        rules: Rules,
        record: GameRecord,
        watch: Callable[["Replay", str, int, int, Sequence[Card]], None] | None = None,
    ) -> None:
        self.record = record
        self._rules = rules
        self._number = 1  # of the deal being checked
        try:
            self._deals = read_deals(record)
        except LogError as error:
            raise LogError(f"game {record.game}: in `deals`: {error}") from None
        dealer = self._deals[0].dealer if self._deals else 0
        if dealer >= rules.players:
            raise self._wrong(f"there is no seat {dealer} to deal")
        watcher = partial(watch, self) if watch else None
        self.game = Game(rules, dealer, self._shuffle, watch=watcher, ask_lone_cards=True)
        randoms = Randoms(record.chance, rules.players)
        self.table = Table(self.game, record.game, record.round, record.seats, randoms)

    def comment(self, cards: Sequence[Card]) -> str:
        """What the bot said with the move of these cards, in the current deal."""
        comments = self._deals[self.game.deal.number - 1].comments
        return (comments or {}).get(" ".join(cards), "")

    def run(self) -> Game:
        for _ in self.decisions():
            pass
        return self.game

    def decisions(self) -> Iterator[list[Card]]:
        """Each logged choice, just before it is made. A forfeited request yields no cards."""
        game = self.game.start()
        while game.winner is None:
            cards = self._next_move(self._deals[game.deal.number - 1])
            if len(game.legal) != 1:
                yield cards
            if not cards:
                game.forfeit(game.turn)
                break
            try:
                self.table.move(cards)
            except IllegalMove as error:
                verb = "play" if game.legal else "throw"
                raise self._wrong(f"illegal {verb} by seat {game.turn}: {error}") from None
        self._check_deal()
        self._check_end()

    def _wrong(self, what: str) -> Mismatch:
        return Mismatch(f"game {self.record.game}, deal {self._number}: {what}")

    def _cards(self, text: str | None) -> list[Card]:
        try:
            return parse_cards(text or "")
        except CardError as error:
            raise self._wrong(str(error)) from None

    def _shuffle(self, number: int) -> Cards:
        if number > 1:
            self._check_deal()
        self._number = number
        if number > len(self._deals):
            raise self._wrong("the log stops before anyone has won")
        logged, players, size = self._deals[number - 1], self._rules.players, self._rules.hand_size
        hands = [in_order(self._cards(hand)) for hand in logged.hands]
        if [len(hand) for hand in hands] != [size] * players or len(logged.thrown) != players:
            raise self._wrong(f"a deal has {players} hands of {size} cards, and a throw for each")
        starter, extra = self._cards(logged.starter), self._cards(logged.extra)
        if not starter and None in logged.thrown:  # it was never turned
            starter = [""]
        if len(starter) != 1 or len(extra) != (players == 3):
            raise self._wrong("a deal has one `starter`, and with three players one `extra`")
        self._cards(" ".join([*logged.hands, *starter, *extra]))  # no card is dealt twice
        self._plays = self._cards(logged.plays)
        return Cards(hands, *starter, *extra)

    def _next_move(self, logged: DealRecord) -> list[Card]:
        game, fault = self.game, self.record.fault
        made = len(game.deal.plays)
        cards = (
            self._plays[made : made + 1] if game.legal else self._cards(logged.thrown[game.turn])
        )
        if cards:
            return cards
        if fault and not game.legal and not logged.thrown[fault.seat]:
            game.turn = fault.seat  # seats may be asked for their throws in any order
        if not fault or fault.seat != game.turn or len(game.legal) == 1:
            raise self._wrong(f"seat {game.turn}'s {'play' if game.legal else 'throw'} is missing")
        return []

    def _check_deal(self) -> None:
        deal, logged = self.game.deals[self._number - 1], self._deals[self._number - 1]
        if logged.dealer != deal.dealer:
            raise self._wrong(f"it is seat {deal.dealer}'s deal, not seat {logged.dealer}'s")
        if len(self._plays) > len(deal.plays):
            raise self._wrong(f"{self._plays[len(deal.plays)]} is played after the play has ended")
        if logged.scores not in (deal.scores, self.game.scores):  # they differ after a forfeit
            raise self._wrong(f"the log has scores {logged.scores}; the rules give {deal.scores}")

    def _check_end(self) -> None:
        game, record = self.game, self.record
        if len(self._deals) > len(game.deals):
            raise self._wrong("the game ends here, but the log has more deals")
        if record.fault and self._rules.target in game.deal.scores:
            raise self._wrong("the log has a fault, but the game was played to its end")
        for name, logged, true in (
            ("final scores", record.scores, game.scores),
            ("winner", record.winner, game.winner),
            ("points", record.points, points_by_seat(game)),
        ):
            if logged is not None and logged != true:
                raise self._wrong(f"the log has {name} {logged}; the rules give {true}")
