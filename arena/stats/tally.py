"""Add up one log's games, in memory that does not grow with their number."""

import copy
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import add
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from arena.stats.side import Side, SideRecord
from arena.stats.sums import COLUMNS, DEALT, MATCH_POINTS, RoundSums, SumsRecord
from referee.cribbage.rules import Loss, judge_loss
from referee.formats.log import FaultRecord, GameRecord, Header, LogError, read_deals
from referee.match.replay import Replay
from referee.match.rounds import round_size
from referee.match.table import points_by_seat

_BUFFERED = 2048  # rounds
_NO_POINTS = (0,) * (COLUMNS - DEALT)

# How a game ended: its seats, scores and winner, any seat that forfeited, and if it was unplayed.
_Ending: TypeAlias = tuple[tuple[str, ...], tuple[int, ...], int, int | None, bool]


@dataclass(slots=True)
class _SameEnding:
    results: list[tuple[tuple[int, ...], int]]  # each bot's first columns, and its first seat
    games: int = 0


class TallyRecord(Struct):
    """A tally as plain data, which can be cached in place of reading its log again."""

    header: Header
    games: int
    first_game: int
    sides: list[SideRecord]
    sums: SumsRecord


class Tally:
    """One log's totals. Games are buffered, so `flush` it before reading its sides."""

    def __init__(self, path: Path, header: Header) -> None:
        self.path = path
        self.rules = header.rules
        self.cards = header.cards
        self.move_ms = header.move_ms
        self.trial = header.trial
        self.games = self.first_game = 0
        self.last_forfeits: tuple[str, float] = "", 0  # a bot, and its run of them up to the end
        self.copies = 0  # games left out, because another log has them
        self.sides = {bot: Side() for bot in header.bots}
        self._header = header
        self._round_size = round_size(header.rules.players)
        self._sums = RoundSums(len(header.bots), keep_rows=bool(header.cards))
        self._endings: dict[_Ending, _SameEnding] = {}
        self._whole: list[tuple[int, ...]] = []  # rounds that are not yet in the sums
        self._numbers: list[int] = []  # of those rounds
        self._open: dict[int, tuple[int, tuple[int, ...]]] = {}  # their games so far, and their row
        self._usual_versions = False  # whether the header's have played since the last flush

    @classmethod
    def from_record(cls, path: Path, record: TallyRecord) -> "Tally":
        tally = cls(path, record.header)
        tally.games = record.games
        tally.first_game = record.first_game
        tally.sides = dict(zip(tally.sides, map(SideRecord.side, record.sides), strict=True))
        tally._sums.restore(record.sums)
        return tally

    def renamed(self, names: Mapping[str, str]) -> "Tally":
        """Return a view of a finished tally, in which some of its bots have other names."""
        self.flush()
        view = copy.copy(self)
        view.sides = {names.get(bot, bot): side for bot, side in self.sides.items()}
        return view

    def record(self) -> TallyRecord:
        sums = self.sums().record()
        sides = list(map(SideRecord.of, self.sides.values()))
        return TallyRecord(self._header, self.games, self.first_game, sides, sums)

    @property
    def logged(self) -> int:
        return self.games + self.copies

    @property
    def forfeits(self) -> int:
        return sum(side.faults.times.total() for side in self.sides.values())

    def add(self, record: GameRecord) -> None:
        if record.game < self.first_game or not self.games:
            self.first_game = record.game
        self.games += 1
        if record.fault or record.restarts or record.restart_causes or record.versions:
            self._note_incidents(record)
        if record.fault or self.last_forfeits[1]:
            self._note_streak(record)
        self._usual_versions |= not record.versions
        if record.time:
            for bot, (moves, microseconds) in zip(record.seats, record.time):  # noqa: B905
                side = self.sides[bot]
                side.moves += moves
                side.microseconds += microseconds
        if record.numbers:
            for bot, numbers in zip(record.seats, record.numbers, strict=True):
                self.sides[bot].add_numbers(numbers)
        row = self._row(record)
        games = 1
        if earlier := self._open.pop(record.round, None):
            row = tuple(map(add, row, earlier[1]))
            games = earlier[0] + 1
        if games < self._round_size:
            self._open[record.round] = games, row
            return
        self._whole.append(row)
        self._numbers.append(record.round)
        if len(self._whole) >= _BUFFERED:
            self.flush()

    def merge(self, other: "Tally") -> None:
        """Add a flushed tally of whole rounds, played by the header's versions with no incident."""
        self.first_game = min(self.first_game or other.first_game, other.first_game)
        self.games += other.games
        self.last_forfeits = "", 0
        self._usual_versions = True
        self._sums.merge(other._sums)
        for side, theirs in zip(self.sides.values(), other.sides.values(), strict=True):
            side.given.update(theirs.given)
            side.taken.update(theirs.taken)
            side.pegs.update(theirs.pegs)
            side.add_numbers(theirs.numbers)
            side.moves += theirs.moves
            side.microseconds += theirs.microseconds

    def flush(self) -> None:
        self._sums.add(self._whole, self._numbers)
        self._numbers.clear()
        self._whole.clear()
        for ending, alike in self._endings.items():
            self._count(ending, alike.games)
        self._endings.clear()
        if self._usual_versions:
            self._note_versions(self._header.versions or {})
        self._usual_versions = False

    def sums(self) -> RoundSums:
        """Return the sums of the rounds.

        One that is only partly logged counts with the games that it has.
        """
        self.flush()
        if not self._open:
            return self._sums
        sums = copy.deepcopy(self._sums)
        sums.add([row for _, row in self._open.values()], self._open)
        return sums

    def _row(self, record: GameRecord) -> tuple[int, ...]:
        """Note how the game ended, and return its part of its round's row."""
        faulted = record.fault.seat if record.fault else None
        unplayed = self._unplayed(record) if record.fault else False
        ending = tuple(record.seats), tuple(record.scores), record.winner, faulted, unplayed
        alike = self._endings.get(ending) or self._endings.setdefault(ending, self._judge(ending))
        alike.games += 1
        points = record.points or self._replay_points(record)
        row: tuple[int, ...] = ()
        for result, seat in alike.results:
            own: tuple[int, ...] = points[seat]
            if len(points) == 4:  # add the partner's
                own = tuple(map(add, own, points[seat + 2]))
            row += result + own
        return row

    def _losses(self, ending: _Ending) -> Iterator[tuple[int, Loss, int, bool]]:
        """Yield each loser's seat, its loss, the match points, and whether the winner is credited.

        With three players, a game that one bot gave up says nothing of the other two.
        """
        _, scores, winner, faulted, unplayed = ending
        credit = not (unplayed and self.rules.sides == 3)
        for seat in range(self.rules.sides):
            if seat != winner and (credit or seat == faulted):
                yield seat, *judge_loss(self.rules, scores[seat], seat, faulted), credit

    def _judge(self, ending: _Ending) -> _SameEnding:
        seats, _, winner, _, _ = ending
        results = [(0, 0, 0)] * self.rules.sides
        for seat, _, points, credit in self._losses(ending):
            results[seat] = 1, 0, 0
            if credit:
                results[winner] = 1, 1, results[winner][MATCH_POINTS] + points
        return _SameEnding([(results[seat], seat) for seat in map(seats.index, self.sides)])

    def _count(self, ending: _Ending, games: int) -> None:
        seats, scores, winner, _, unplayed = ending
        for seat in range(0 if unplayed else self.rules.sides):
            self.sides[seats[seat]].pegs[min(scores[seat], self.rules.target)] += games
        for seat, loss, _, credit in self._losses(ending):
            self.sides[seats[seat]].taken[loss] += games
            self.sides[seats[winner]].given[loss] += games * credit

    def _unplayed(self, record: GameRecord) -> bool:
        """Return whether a game counts as unplayed.

        With three players that includes a forfeit before the first card, since the seating alone
        then names the winner.
        """
        if record.conceded or self.rules.sides == 2:
            return record.conceded
        try:
            return [deal.plays for deal in read_deals(record)] == [""]
        except LogError:
            return False

    def _note_streak(self, record: GameRecord) -> None:
        if not (fault := record.fault):
            self.last_forfeits = "", 0
            return
        bot = record.seats[fault.seat]
        earlier = self.last_forfeits[1] if self.last_forfeits[0] == bot else 0
        self.last_forfeits = bot, math.inf if fault.out else earlier + 1

    def _note_incidents(self, record: GameRecord) -> None:
        sides = [self.sides[bot] for bot in record.seats]
        for side, restarts in zip(sides, record.restarts or (), strict=False):
            side.restarts += restarts
        for cause in record.restart_causes or ():
            details = FaultRecord(cause.seat, cause.kind, cause.detail, stderr=cause.stderr)
            sides[cause.seat].restart_causes.add(cause.kind, record.game, details)
        if fault := record.fault:
            kind = "out" if record.conceded else fault.kind
            sides[fault.seat].faults.add(kind, record.game, fault)
        self._note_versions(record.versions or {})

    def _note_versions(self, versions: Mapping[str, str]) -> None:
        for bot, version in versions.items():
            if bot in self.sides and len(self.sides[bot].versions) < 100:
                self.sides[bot].versions.update(version.split(","))

    def _replay_points(self, record: GameRecord) -> Sequence[tuple[int, ...]]:
        """Work out the points of a game that is logged without them.

        One that does not replay has none.
        """
        try:
            return points_by_seat(Replay(self.rules, record).run())
        except LogError:
            return [_NO_POINTS] * self.rules.players
