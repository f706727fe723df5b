"""Adds up one log's games, in memory that does not grow with their number."""

import copy
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations_with_replacement
from operator import add, mul
from pathlib import Path
from typing import TypeAlias

from referee.cribbage import Loss, judge_loss
from referee.formats import FaultRecord, GameRecord, Header, LogError, read_deals
from referee.match import Replay, points_by_seat, round_size

_MOST_KINDS = 8  # of fault, since a log from elsewhere may name any number
_BUFFERED = 512  # rounds

# A round is a row of numbers. Each bot, in the header's order, has these columns.
GAMES, WINS, MATCH_POINTS = range(3)
DEALT, PLAY, HAND, CRIB, NOT_DEALT, OTHER_PLAY, OTHER_HAND = range(3, 10)  # a log's `points`
COLUMNS = 10

RoundResult: TypeAlias = tuple[int, ...]  # each bot's games, wins and match points


@dataclass
class Incidents:
    """How often each kind of thing happened, and in which game it first did."""

    times: Counter[str] = field(default_factory=Counter)
    first: dict[str, tuple[int, FaultRecord]] = field(default_factory=dict)

    def add(self, kind: str, game: int, what: FaultRecord) -> None:
        if len(self.first) < _MOST_KINDS:
            self.first.setdefault(kind, (game, what))
        self.times[kind if kind in self.first else next(iter(self.first))] += 1


@dataclass
class Side:
    """One bot in one match."""

    given: Counter[Loss] = field(default_factory=Counter)
    taken: Counter[Loss] = field(default_factory=Counter)
    pegs: Counter[int] = field(default_factory=Counter)  # final scores, in the games played
    moves: int = 0  # those that were timed
    microseconds: int = 0
    restarts: int = 0
    faults: Incidents = field(default_factory=Incidents)  # "out" is the kind of a conceded game
    restart_causes: Incidents = field(default_factory=Incidents)
    versions: set[str] = field(default_factory=set)


class RoundSums:
    """Of some rounds: their results, and the sums from which a mean's error follows."""

    def __init__(self, bots: int) -> None:
        self.results: Counter[RoundResult] = Counter()
        self.totals = [0] * (bots * COLUMNS)
        points = [column for column in range(bots * COLUMNS) if column % COLUMNS >= DEALT]
        self._pairs = list(combinations_with_replacement(points, 2))
        self._products = [0] * len(self._pairs)

    def add(self, rows: Sequence[Sequence[int]]) -> None:
        if rows:
            columns = list(zip(*rows, strict=True))
            results = [column for n, column in enumerate(columns) if n % COLUMNS < DEALT]
            self.results.update(zip(*results, strict=True))
            self.totals = list(map(add, self.totals, map(sum, columns)))
            products = (sum(map(mul, columns[a], columns[b])) for a, b in self._pairs)
            self._products = list(map(add, self._products, products))

    def squares(self, weights: Mapping[int, float]) -> float:
        """The sum over rounds of the square of this weighted sum of point columns."""
        return sum(
            weights[a] * weights[b] * product * (1 if a == b else 2)
            for (a, b), product in zip(self._pairs, self._products, strict=True)
            if a in weights and b in weights
        )


class Tally:
    def __init__(self, path: Path, header: Header) -> None:
        self.path = path
        self.rules = header.rules
        self.games = self.first_game = 0
        self.copies = 0  # games left out, because another log has them
        self.sides = {bot: Side() for bot in header.bots}
        self._header = header
        self._round_size = round_size(header.rules.players)
        self._sums = RoundSums(len(header.bots))
        self._whole: list[list[int]] = []  # rounds that are not yet in the sums
        self._open: dict[int, tuple[int, list[int]]] = {}  # their games so far, and their row

    @property
    def logged(self) -> int:
        return self.games + self.copies

    def add(self, record: GameRecord) -> None:
        self.first_game = min(self.first_game or record.game, record.game)
        self.games += 1
        self._note_incidents(record)
        row = self._row(record)
        games, earlier = self._open.pop(record.round, (0, None))
        if earlier:
            row = list(map(add, row, earlier))
        if games + 1 < self._round_size:
            self._open[record.round] = games + 1, row
            return
        self._whole.append(row)
        if len(self._whole) >= _BUFFERED:
            self.flush()

    def flush(self) -> None:
        self._sums.add(self._whole)
        self._whole.clear()

    def sums(self) -> RoundSums:
        """A round that the log holds only part of counts with the games that it has."""
        self.flush()
        if not self._open:
            return self._sums
        sums = copy.deepcopy(self._sums)
        sums.add([row for _, row in self._open.values()])
        return sums

    def _row(self, record: GameRecord) -> list[int]:
        """Count how the game ended, and give its part of its round's row."""
        rules, seats = self.rules, record.seats
        faulted = record.fault.seat if record.fault else None
        unplayed = faulted is not None and self._unplayed(record)
        # With three players, a game that one bot gave up says nothing of the other two.
        counted = [faulted or 0] if unplayed and rules.sides == 3 else range(rules.sides)
        parts = {bot: [0] * COLUMNS for bot in self.sides}
        winner = seats[record.winner] if record.winner in counted else None
        for seat in counted:
            bot, score = seats[seat], record.scores[seat]
            parts[bot][GAMES], parts[bot][WINS] = 1, int(bot == winner)
            if not unplayed:
                self.sides[bot].pegs[min(score, rules.target)] += 1
            if bot != winner:
                loss, points = judge_loss(rules, score, seat, faulted)
                self.sides[bot].taken[loss] += 1
                if winner is not None:
                    self.sides[winner].given[loss] += 1
                    parts[winner][MATCH_POINTS] += points
        for bot, totals in zip(seats, record.points or self._work_out(record), strict=False):
            parts[bot][DEALT:] = map(add, parts[bot][DEALT:], totals)
        return list(chain(*parts.values()))

    def _unplayed(self, record: GameRecord) -> bool:
        """With three players that includes a forfeit before the first card, since the seating
        alone then names the winner."""
        if record.conceded or self.rules.sides == 2:
            return record.conceded
        try:
            return [deal.plays for deal in read_deals(record)] == [""]
        except LogError:
            return False

    def _note_incidents(self, record: GameRecord) -> None:
        sides = [self.sides[bot] for bot in record.seats]
        for side, (moves, microseconds) in zip(sides, record.time or (), strict=False):
            side.moves += moves
            side.microseconds += microseconds
        for side, restarts in zip(sides, record.restarts or (), strict=False):
            side.restarts += restarts
        for cause in record.restart_causes or ():
            told = FaultRecord(cause.seat, cause.kind, cause.detail, stderr=cause.stderr)
            sides[cause.seat].restart_causes.add(cause.kind, record.game, told)
        if fault := record.fault:
            kind = "out" if record.conceded else fault.kind
            sides[fault.seat].faults.add(kind, record.game, fault)
        for bot, version in (record.versions or self._header.versions or {}).items():
            if bot in self.sides and len(self.sides[bot].versions) < 100:
                self.sides[bot].versions.add(version)

    def _work_out(self, record: GameRecord) -> list[tuple[int, ...]]:
        """`points` is optional in a log. A game that does not replay has none to give."""
        try:
            return list(points_by_seat(Replay(self.rules, record).run()))
        except LogError:
            return []
