"""Wrap the compiled engine. In rare cases the game is replayed on the rule book."""

from referee.cribbage.cards import Move
from referee.fast.tables import Tables
from referee.match.rounds import MatchSpec
from referee.match.table import Table, set_tables


class FastEngine(Tables):
    def __init__(self, spec: MatchSpec, numbers: range) -> None:
        self._spec = spec

    def earlier_requests(self, game: int, seat: int) -> list[str]:
        return self._by_the_rule_book(game).earlier_requests(seat)

    def move(self, game: int, cards: Move, comment: str) -> None:
        if not self.try_move(game, cards, comment):
            self._by_the_rule_book(game).move(cards)
            raise AssertionError(f"the two engines disagree on {cards}")

    def _by_the_rule_book(self, game: int) -> Table:
        (table,) = set_tables(self._spec, [self.fixtures[game].number])
        for move in self.moves(game):
            table.move(move)
        return table
