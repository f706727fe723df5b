"""The interface that the driver plays on, with a plain implementation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, permutations
from typing import Protocol

from referee.cribbage.cards import DECK, Move
from referee.cribbage.deal import IllegalMove
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase
from referee.formats.log import GameRecord
from referee.formats.protocol import VERBS, as_text, batch_lines
from referee.formats.replies import Replies
from referee.match.rounds import BotSeat
from referee.match.table import Table


class Engine(Protocol):
    """Games that are played side by side, indexed from 0.

    An engine does the work of each move. Who is asked next, and what a fault costs, are
    for the driver.
    """

    rules: Rules

    def __len__(self) -> int: ...

    def first_unfinished(self) -> int:
        """Return the index of the first unfinished game, or the number of games if all are over."""

    def turns(self, bot_seat: BotSeat, below: int) -> list[int]:
        """Make this bot's forced moves. Return the games before `below` where it must choose."""

    def requests(self, games: list[int]) -> str:
        """Return one batch, with a line for each of these games."""

    def earlier_requests(self, game: int, seat: int) -> list[str]:
        """Return the requests that the seat has answered, each without `more`."""

    def charge(self, games: list[int], seat: int, seconds: float) -> None:
        """Add this reply time to the seat's total in each of the games."""

    def apply_simple_replies(
        self, games: list[int], replies: Replies, start: int, needs_token: bool
    ) -> int:
        """Apply the replies from `start` on that need no parser.

        Return the index of the first that does.
        """

    def expected(self, game: int) -> tuple[str, str]:
        """Return the verb and the token of the reply that is due."""

    def move(self, game: int, cards: Move, comment: str) -> None:
        """Make a move, or raise `IllegalMove`."""

    def forfeit(self, game: int, seat: int) -> None: ...

    def unreported(self, bot_seat: BotSeat) -> list[int]:
        """Return the games in which a deal has ended since this bot was last sent `results`."""

    def results(self, games: Sequence[int], seat: int) -> str:
        """Return the `result` lines that the seat has not been sent."""

    def record(self, game: int) -> GameRecord: ...


@cache
def _simple_replies(phase: Phase) -> dict[str, Move]:
    """Return the move of each reply in the form that `protocol.md` shows, without its token."""
    moves = chain(permutations(DECK, 1), permutations(DECK, 2) if phase is Phase.THROW else ())
    return {f"{VERBS[phase]} {' '.join(move)}": move for move in moves}


class PlainEngine:
    """An engine that plays on the rule book."""

    def __init__(self, tables: Iterable[Table]) -> None:
        self.tables = list(tables)
        self.rules = self.tables[0].game.rules
        self._finished = 0
        self._clocks = [([0] * len(self), [0.0] * len(self)) for _ in range(self.rules.players)]
        self._seated: dict[BotSeat, list[tuple[int, Game]]] = defaultdict(list)
        for index, table in enumerate(self.tables):
            for seat, bot in enumerate(table.fixture.seats):
                self._seated[bot, seat].append((index, table.game))

    def __len__(self) -> int:
        return len(self.tables)

    def first_unfinished(self) -> int:
        while self._finished < len(self) and self.tables[self._finished].game.winner is not None:
            self._finished += 1
        return self._finished

    def turns(self, bot_seat: BotSeat, below: int) -> list[int]:
        _, seat = bot_seat
        choosing = []
        for index, game in self._seated[bot_seat]:
            if game.turn == seat and game.winner is None and index < below:
                if len(game.legal) == 1:
                    self.tables[index].move(game.legal)
                else:
                    choosing.append(index)
        return choosing

    def requests(self, games: list[int]) -> str:
        return as_text(batch_lines([self.tables[game].request() for game in games]))

    def earlier_requests(self, game: int, seat: int) -> list[str]:
        return self.tables[game].earlier_requests(seat)

    def charge(self, games: list[int], seat: int, seconds: float) -> None:
        replies, time = self._clocks[seat]
        for game in games:
            replies[game] += 1
            time[game] += seconds

    def apply_simple_replies(
        self, games: list[int], replies: Replies, start: int, needs_token: bool
    ) -> int:
        lines = replies.lines
        simple = {phase: _simple_replies(phase) for phase in VERBS}
        for index in range(start, len(lines)):
            table = self.tables[games[index]]
            line = lines[index]
            game = table.game
            words, _, token = line.partition(" game=")
            cards = simple[game.phase].get(words)
            if not cards or (token != table.tokens[game.turn] and (needs_token or words != line)):
                return index
            try:
                table.move(cards, replies.comments.get(index, ""))
            except IllegalMove:
                return index
        return len(lines)

    def expected(self, game: int) -> tuple[str, str]:
        table = self.tables[game]
        return VERBS[table.game.phase], table.tokens[table.game.turn]

    def move(self, game: int, cards: Move, comment: str) -> None:
        self.tables[game].move(cards, comment)

    def forfeit(self, game: int, seat: int) -> None:
        self.tables[game].forfeit(seat)

    def unreported(self, bot_seat: BotSeat) -> list[int]:
        return [
            index
            for index, _ in self._seated[bot_seat]
            if self.tables[index].unreported(bot_seat[1])
        ]

    def results(self, games: Sequence[int], seat: int) -> str:
        return as_text([line for game in games for line in self.tables[game].results(seat)])

    def record(self, game: int) -> GameRecord:
        record = self.tables[game].record()
        if any(replies[game] for replies, _ in self._clocks):
            record.time = [(replies[game], int(1e6 * time[game])) for replies, time in self._clocks]
        return record
