"""One game of a match, which makes requests, takes moves, and writes the log's record."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import msgspec

from referee.cribbage.cards import Card, Move, in_order
from referee.cribbage.deal import Deal
from referee.cribbage.deck import Deck
from referee.cribbage.events import Event
from referee.cribbage.game import Game
from referee.formats.log import DealRecord, GameRecord, Points, encode
from referee.formats.protocol import request_line, result_line
from referee.match.randoms import Randoms
from referee.match.rounds import Fixture, MatchSpec


class Table:
    def __init__(self, game: Game, fixture: Fixture, randoms: Randoms) -> None:
        self.game = game
        self.fixture = fixture
        self.tokens = [randoms.token(fixture.number, seat) for seat in range(game.rules.players)]
        self.watch: Callable[[list[Event]], None] | None = None  # told of all that happens
        self._opening = game.copy()
        self._randoms = randoms
        self.comments: dict[int, dict[str, str]] = {}  # by deal, and the cards of the move
        self._deals_reported = [0] * game.rules.players

    def request(self) -> str:
        view = self.game.view(self.game.turn)
        return request_line(view, self.tokens[view.seat], self._randoms.number(view))

    def earlier_requests(self, seat: int) -> list[str]:
        """Return the requests that the seat has answered, by playing the game again."""
        again = Table(self._opening.copy(), self.fixture, self._randoms)
        requests = []
        for deal in (*self.game.past, self.game.deal):
            for move in deal.moves:
                if again.game.turn == seat and not again.forced_move():
                    requests.append(again.request())
                again.move(move)
        return requests

    def forced_move(self) -> Move | None:
        """Return the only legal card, if there is just one, since that is played without asking."""
        return self.game.legal if len(self.game.legal) == 1 else None

    def move(self, cards: Sequence[Card], comment: str = "") -> None:
        """Make the move that is due, or raise `IllegalMove`."""
        deal = self.game.deal.number
        events = self.game.apply(cards)
        if comment:
            self.comments.setdefault(deal, {})[" ".join(in_order(cards))] = comment
        if self.watch:
            self.watch(events)

    def forfeit(self, seat: int) -> None:
        events = self.game.forfeit(seat)
        if self.watch:
            self.watch(events)

    def unreported(self, seat: int) -> Sequence[Deal]:
        """Return the deals that have ended, and for which the seat has had no `result`."""
        game = self.game
        ended = game.past if game.winner is None else (*game.past, game.deal)
        return ended[self._deals_reported[seat] :]

    def results(self, seat: int) -> list[str]:
        deals = self.unreported(seat)
        self._deals_reported[seat] += len(deals)
        return [result_line(self.game, deal, self.tokens[seat], seat) for deal in deals]

    def record(self) -> GameRecord:
        game = self.game
        assert game.winner is not None
        deals = [
            DealRecord(
                deal.dealer,
                [" ".join(hand) for hand in deal.cards.hands],
                [" ".join(cards) or None for cards in deal.thrown],
                deal.cards.starter,
                " ".join(deal.plays),
                list(deal.scores),
                deal.cards.extra,
                self.comments.get(deal.number),
            )
            for deal in (*game.past, game.deal)
        ]
        return GameRecord(
            self.fixture.number,
            self.fixture.round,
            self.fixture.seats,
            msgspec.Raw(encode(deals)),
            list(game.scores),
            game.winner,
            points_by_seat(game),
            self._randoms.seed,
        )


def set_tables(spec: MatchSpec, numbers: Iterable[int]) -> Iterator[Table]:
    """Yield these games of a match, each waiting for its first throw."""
    fixtures = map(spec.fixture, numbers)
    for pack, mirrored in groupby(fixtures, lambda fixture: (fixture.round, fixture.pack)):
        deck = Deck(spec.rules, spec.key, *pack)
        randoms = Randoms.of_pack(spec.key, *pack)
        for fixture in mirrored:
            yield Table(Game(spec.rules, deck=deck), fixture, randoms)


def points_by_seat(game: Game) -> list[Points]:
    """Return where each seat's points came from, over the deals that were played in full."""
    totals = []
    for seat in range(game.rules.players):
        dealt = [deal for deal in game.past if deal.dealer == seat]
        others = [deal for deal in game.past if deal.dealer != seat]
        totals.append(
            (
                len(dealt),
                sum([deal.pegged[seat] for deal in dealt]),
                sum([deal.shown[seat] for deal in dealt]),
                sum([deal.crib_points for deal in dealt]),
                len(others),
                sum([deal.pegged[seat] for deal in others]),
                sum([deal.shown[seat] for deal in others]),
            )
        )
    return totals
