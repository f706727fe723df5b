"""What is counted for one bot in one match."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from referee.cribbage.rules import Loss
from referee.formats.log import FaultRecord
from referee.formats.replies import MAX_NUMBERS

_MOST_KINDS = 8  # of fault, since a log from elsewhere may name any number


@dataclass
class Incidents:
    """How often each kind of thing happened, and its first game."""

    times: Counter[str] = field(default_factory=Counter)
    first: dict[str, tuple[int, FaultRecord]] = field(default_factory=dict)

    def add(self, kind: str, game: int, what: FaultRecord) -> None:
        if len(self.first) < _MOST_KINDS:
            self.first.setdefault(kind, (game, what))
        self.times[kind if kind in self.first else next(iter(self.first))] += 1


@dataclass
class Side:
    given: Counter[Loss] = field(default_factory=Counter)
    taken: Counter[Loss] = field(default_factory=Counter)
    pegs: Counter[int] = field(default_factory=Counter)  # final scores, in the games played
    moves: int = 0  # those that were timed
    microseconds: int = 0
    restarts: int = 0
    faults: Incidents = field(default_factory=Incidents)  # "out" is the kind of a conceded game
    restart_causes: Incidents = field(default_factory=Incidents)
    versions: set[str] = field(default_factory=set)
    numbers: dict[str, float] = field(default_factory=dict)  # the totals of those on its replies

    def add_numbers(self, numbers: Mapping[str, float]) -> None:
        for name, number in numbers.items():
            if name in self.numbers or len(self.numbers) < MAX_NUMBERS:
                self.numbers[name] = self.numbers.get(name, 0) + number


class SideRecord(Struct):
    given: dict[Loss, int]
    taken: dict[Loss, int]
    pegs: dict[int, int]
    moves: int
    microseconds: int
    restarts: int
    incidents: list[tuple[dict[str, int], dict[str, tuple[int, FaultRecord]]]]
    versions: set[str]
    numbers: dict[str, int | float] = {}

    @classmethod
    def of(cls, side: Side) -> "SideRecord":
        return cls(
            given=dict(side.given),
            taken=dict(side.taken),
            pegs=dict(side.pegs),
            moves=side.moves,
            microseconds=side.microseconds,
            restarts=side.restarts,
            incidents=[(dict(i.times), i.first) for i in (side.faults, side.restart_causes)],
            versions=side.versions,
            numbers=side.numbers,
        )

    def side(self) -> Side:
        faults, restarts = (Incidents(Counter(times), first) for times, first in self.incidents)
        return Side(
            given=Counter(self.given),
            taken=Counter(self.taken),
            pegs=Counter(self.pegs),
            moves=self.moves,
            microseconds=self.microseconds,
            restarts=self.restarts,
            faults=faults,
            restart_causes=restarts,
            versions=self.versions,
            numbers=self.numbers,
        )
