"""One game in progress as the protocol and the log see it: requests out, moves in, a record."""

from collections.abc import Sequence

import msgspec

from referee._cards import Card, in_order
from referee._deck import Randoms
from referee._log import DealRecord, Fault, GameRecord, Points, encode
from referee._protocol import requests, result
from referee._rules import Game


class Table:
    def __init__(
        self, game: Game, number: int, round_number: int, seats: Sequence[str], randoms: Randoms
    ) -> None:
        self.game = game
        self.number = number
        self.round = round_number
        self.seats = seats
        self.tokens = [randoms.token(number, seat) for seat in range(len(seats))]
        self.fault: Fault | None = None
        self.restarts = [0] * len(seats)
        self.randoms = randoms
        self._comments: dict[int, dict[str, str]] = {}
        self._deals_told = 0
        self.requests = requests(game, self.tokens, randoms)

    def request(self) -> str:
        return next(self.requests)

    def move(self, cards: Sequence[Card], comment: str = "") -> None:
        """Make the move that is due, or raise `IllegalMove`."""
        game = self.game
        deal = game.deal.number
        if game.legal:
            game.play(cards[0])
        else:
            game.throw(cards)
        if comment:
            self._comments.setdefault(deal, {})[" ".join(in_order(cards))] = comment

    def forfeit(self, fault: Fault) -> None:
        self.fault = fault
        self.game.forfeit(fault.seat)

    def results(self) -> list[tuple[int, str]]:
        """A `result` line for each seat, for each deal that has ended since the last call."""
        game = self.game
        ended = len(game.deals) - (game.winner is None)
        numbers, self._deals_told = range(self._deals_told + 1, ended + 1), ended
        return [
            (seat, result(game, number, token, seat))
            for number in numbers
            for seat, token in enumerate(self.tokens)
        ]

    def record(self) -> GameRecord:
        game = self.game
        assert game.winner is not None
        deals = [
            DealRecord(
                deal.dealer,
                list(map(" ".join, deal.cards.hands)),
                [" ".join(cards) or None for cards in deal.thrown],
                deal.cards.starter,
                " ".join(deal.plays),
                deal.scores,
                deal.cards.extra,
                self._comments.get(deal.number),
            )
            for deal in game.deals
        ]
        return GameRecord(
            self.number,
            self.round,
            list(self.seats),
            msgspec.Raw(encode(deals)),
            game.scores,
            game.winner,
            points_by_seat(game),
            self.randoms.chance,
            self.fault,
            self.restarts if any(self.restarts) else None,
        )


def points_by_seat(game: Game) -> list[Points]:
    """Where each seat's points came from, leaving out the deal that the game's end cut short."""
    totals, whole = [], game.deals[:-1]
    for seat in range(game.rules.players):
        dealt = dealer_play = dealer_hand = crib = play = hand = 0
        for deal in whole:
            if deal.dealer == seat:
                dealt += 1
                dealer_play += deal.pegged[seat]
                dealer_hand += deal.shown[seat]
                crib += deal.crib_points
            else:
                play += deal.pegged[seat]
                hand += deal.shown[seat]
        others = len(whole) - dealt
        totals.append((dealt, dealer_play, dealer_hand, crib, others, play, hand))
    return totals
