"""Who is asked next, and what their replies and faults do. There is no I/O here.

A caller takes each of `batches()` to whoever fills its chair, and brings back the replies. One
chair is asked at a time, so a job uses one core and no bot thinks against another's clock.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.cribbage import IllegalMove, Move
from referee.formats import (
    MAX_TABLES,
    Crash,
    Fault,
    FaultRecord,
    GameRecord,
    Ready,
    Replies,
    Timeout,
    excerpt,
    parse_reply,
)
from referee.match.engine import Engine
from referee.match.rounds import Chair
from referee.match.streaks import Streaks


class Batch(NamedTuple):
    chair: Chair
    games: Sequence[int]  # a reply is due for each, in order
    requests: str
    results: str = ""  # lines that go first, and take no reply


@dataclass
class Occupant:
    """What is known of the bot in a chair. It outlasts a driver, and the bot's processes."""

    ready: Ready = field(default_factory=Ready)
    batch_size: int = MAX_TABLES


class Driver:
    def __init__(
        self, engine: Engine, occupants: Mapping[Chair, Occupant], streaks: Streaks | None = None
    ) -> None:
        self.records: list[GameRecord] = []  # of the games that are over, in order and with no gap
        self.faults: dict[int, Fault] = {}  # by the game that each has cost
        self._engine, self._occupants = engine, occupants
        self._streaks = streaks or Streaks(len(engine) + 1)
        self._fault_records: dict[int, FaultRecord] = {}
        self._restarts: dict[int, list[int]] = {}
        self._suspects: dict[Chair, set[int]] = defaultdict(set)  # games to be asked alone
        self._horizon = len(engine)  # the games from here on wait
        self._stride = 1

    def batches(self) -> Iterator[Batch]:
        """These end when every game is over, or when a bot has forfeited the rest of the match."""
        while self._games_go_on():
            for chair in self._occupants:
                if waiting := self._engine.turns(chair, self._horizon):
                    yield from self._ask(chair, waiting)
        for chair in self._occupants:
            if results := self._results(chair):
                yield Batch(chair, (), "", results)

    def take_replies(self, batch: Batch, replies: Replies, stderr: Callable[[], str] = str) -> bool:
        """Make the moves. False means that the process has failed, and must be replaced."""
        engine, games, lines = self._engine, batch.games, replies.lines
        needs_token = self._occupants[batch.chair].ready.tables > 1
        done = 0
        while done < len(lines):
            if not replies.comments:
                done = engine.take_usual(games, lines, done, needs_token)
                if done == len(lines):
                    break
            try:
                cards = parse_reply(lines[done], *engine.expected(games[done]), needs_token)
                engine.move(games[done], cards, replies.comments.get(done, ""))
            except IllegalMove as error:
                self._forfeit(batch, done, Fault(error.reason, str(error), lines[done], stderr()))
            except Fault as malformed:
                replies.fault = malformed
                break
            done += 1
        if fault := replies.fault:
            fault.stderr = fault.stderr or stderr()
            self._process_failed(batch, done, fault)
        return not fault

    def take_move(self, batch: Batch, cards: Move) -> None:
        """A move that comes as cards, from a person. Raises `IllegalMove`."""
        (game,) = batch.games
        self._engine.move(game, cards, "")

    def _games_go_on(self) -> bool:
        """Record what has ended, and look further once the games within the horizon have."""
        first = self._record_finished()
        if first >= self._horizon:
            self._look_ahead(2 * self._stride)
        return first < len(self._engine) and not self._streaks.out

    def _record_finished(self) -> int:
        first = self._engine.first_unfinished()
        while len(self.records) < first and not self._streaks.out:
            game = len(self.records)
            record = self._engine.record(game)
            record.fault, record.restarts = self._fault_records.get(game), self._restarts.get(game)
            self._streaks.add(record)
            self.records.append(record)
        return first

    def _look_ahead(self, packs: int) -> None:
        """Play only this many packs of cards, counted from the earliest unfinished game.

        Faults count in schedule order. So a bot that has stopped answering reaches `max_faults`
        after about that many time-outs, and not after one for every table.
        """
        self._stride, games_a_pack = packs, self._engine.rules.sides
        self._horizon = (self._engine.first_unfinished() // games_a_pack + packs) * games_a_pack

    def _ask(self, chair: Chair, waiting: list[int]) -> Iterator[Batch]:
        suspects = self._suspects[chair]
        while waiting and not self._streaks.out:
            if alone := suspects and suspects.intersection(waiting):
                games = [min(alone)]
                suspects.remove(games[0])
            else:
                games = waiting[: self._occupants[chair].batch_size]
            yield Batch(chair, games, self._engine.requests(games), self._results(chair))
            answered = set(games) - suspects
            waiting = [game for game in waiting if game not in answered and game < self._horizon]

    def _results(self, chair: Chair) -> str:
        if not self._occupants[chair].ready.results:
            return ""
        return self._engine.results(self._engine.untold(chair), chair[1])

    def _process_failed(self, batch: Batch, done: int, fault: Fault) -> None:
        """Only a request that was alone loses its game. Several are asked again, one at a time."""
        open_games, (_, seat) = batch.games[done:], batch.chair
        self._restarts.setdefault(open_games[0], [0] * self._engine.rules.players)[seat] += 1
        if len(open_games) == 1:
            self._forfeit(batch, done, fault)
            self._engine.results(open_games, seat)  # the next process never knew this game
            self._look_ahead(1)
        else:
            self._suspects[batch.chair].update(open_games)
            if isinstance(fault.reason, Timeout):  # as large a batch would cost the same wait
                self._occupants[batch.chair].batch_size = len(open_games) // 2

    def _forfeit(self, batch: Batch, index: int, fault: Fault) -> None:
        game, (_, seat) = batch.games[index], batch.chair
        request, reply = batch.requests.split("\n")[index], fault.reply and excerpt(fault.reply)
        out = fault.reason is Crash.NO_RESTART
        self._engine.forfeit(game, seat)
        self.faults[game] = fault
        self._fault_records[game] = FaultRecord(
            seat, fault.kind, fault.detail, request, reply, fault.stderr, out
        )
        self._record_finished()
