"""Adds up one log's games, in memory that does not grow with their number."""

from collections import Counter
from dataclasses import dataclass, field
from operator import add
from pathlib import Path
from typing import NamedTuple

from referee.cribbage import Loss, judge_loss
from referee.formats import FaultRecord, GameRecord, Header, LogError
from referee.match import Replay, points_by_seat, round_size


class Example(NamedTuple):
    game: int
    fault: FaultRecord


@dataclass
class Side:
    """One bot in one match. Losses are counted by how bad they were."""

    wins: int = 0
    match_points: int = 0
    restarts: int = 0
    given: list[int] = field(default_factory=lambda: [0, 0, 0])
    taken: list[int] = field(default_factory=lambda: [0, 0, 0])
    points: list[int] = field(default_factory=lambda: [0] * 7)  # as the log's `points`
    pegs: Counter[int] = field(default_factory=Counter)
    rounds: Counter[tuple[int, int]] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)  # by kind, or "out" for unplayed games
    examples: dict[str, Example] = field(default_factory=dict)


def skunks(losses: list[int]) -> int:
    return losses[Loss.SKUNK] + losses[Loss.DOUBLE_SKUNK]


class Tally:
    def __init__(self, path: Path, header: Header) -> None:
        self.path = path
        self.rules = header.rules
        self.games = 0
        self.first_game = 0
        self.sides = {bot: Side() for bot in header.bots}
        self._round_size = round_size(header.rules.players)
        self._open_rounds: dict[int, list[str]] = {}  # their winners so far

    def add(self, record: GameRecord) -> None:
        rules, fault = self.rules, record.fault
        sides = [self.sides[bot] for bot in record.seats]
        winner = sides[record.winner]
        winner.wins += 1
        self.first_game = min(self.first_game or record.game, record.game)
        self.games += 1
        for seat in range(rules.sides):
            side, score = sides[seat], record.scores[seat]
            side.pegs[min(score, rules.target)] += 1
            if side is not winner:
                loss, points = judge_loss(rules, score, seat, fault.seat if fault else None)
                side.taken[loss] += 1
                winner.given[loss] += 1
                winner.match_points += points
        for side, totals in zip(sides, record.points or self._work_out(record), strict=False):
            side.points = list(map(add, side.points, totals))
        for side, restarts in zip(sides, record.restarts or (), strict=False):
            side.restarts += restarts
        if fault:
            side = sides[fault.seat]
            kind = "out" if fault.out and not fault.request else fault.kind
            if kind in side.faults or len(side.faults) < 8:
                side.examples.setdefault(kind, Example(record.game, fault))
            side.faults[kind if kind in side.examples else next(iter(side.examples))] += 1

        winners = self._open_rounds.setdefault(record.round, [])
        winners.append(record.seats[record.winner])
        if len(winners) == self._round_size:
            del self._open_rounds[record.round]
            for bot, side in self.sides.items():
                side.rounds[winners.count(bot), self._round_size] += 1

    def rounds(self, bot: str) -> Counter[tuple[int, int]]:
        """A round that the log holds only part of counts with the games that it has."""
        partial = Counter((won.count(bot), len(won)) for won in self._open_rounds.values())
        return self.sides[bot].rounds + partial

    def _work_out(self, record: GameRecord) -> list[tuple[int, ...]]:
        """`points` is optional in a log. A game that does not replay has none to give."""
        try:
            return list(points_by_seat(Replay(self.rules, record).run()))
        except LogError:
            return []
