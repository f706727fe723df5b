"""All of a league that is saved, as `league.json`."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from msgspec import Struct, field

from arena.config.grading import Grading
from arena.league.core.entrants import Entrant, Limits, Person
from arena.league.core.migration import migrate
from arena.league.core.news import News
from arena.store.stored import Stored
from referee.formats.log import RulesRecord
from referee.formats.problems import Problem


class ContestPhase(StrEnum):
    """How far a contest has come. A league with no deadline stays open."""

    OPEN = "open"
    CHECKING_LAST = "checking last"
    FINAL = "final"
    CLOSED = "closed"


class Terms(Struct, frozen=True):
    """What the config says of the games. A final keeps the terms under which it began."""

    games: int = 0  # in each match
    final_games: int = 0
    deadline: datetime | None = None
    limits: Limits | None = None
    rivals: int | None = None  # past which an entrant meets a sample of the others
    extended_to: datetime | None = None  # the end of the last extension
    extensions: dict[str, datetime] = {}  # by person

    @property
    def last_deadline(self) -> datetime | None:
        return self.extended_to or self.deadline


class Finalist(Struct, frozen=True):
    version: str
    limits: Limits | None


class Final(Struct):
    number: int  # which names its folder, and from which its cards are drawn
    roster: dict[str, Finalist]  # by name
    games: int  # in each match
    published: bool = False  # whether it has ever ended
    rivals: int | None = None  # unless all play all
    yardstick: tuple[str, Finalist] | None = None  # with its name
    people: dict[str, list[str]] = {}  # by name, those whom each finalist's games grade


class LeagueRecord(Stored, kw_only=True, tag="cribbage-league"):
    FILE = "league.json"

    version: int = 4
    seed: str
    rules: RulesRecord
    title: str | None = None
    terms: Terms = field(default_factory=Terms)
    grading: Grading = field(default_factory=Grading)
    phase: ContestPhase = ContestPhase.OPEN
    entrants: list[Entrant] = field(default_factory=list, name="entries")
    people: list[Person] = field(default_factory=list)  # all who have ever been under `entrants`
    turned_away: dict[str, Problem] = field(default_factory=dict)  # by file
    unmatched: list[str] = field(default_factory=list)  # a class's files that are nobody's
    finals: list[Final] = field(default_factory=list)  # all that have been begun
    final: int | None = None  # the number of the one that stands
    replays: dict[str, int] = field(default_factory=dict)  # by log, the times it was begun again
    news: list[News] = field(default_factory=list)

    @classmethod
    def migrate(cls, data: dict[str, Any]) -> dict[str, Any]:
        return migrate(data)

    def __post_init__(self) -> None:
        has_final = any(final.number == self.final for final in self.finals)
        if has_final != (self.phase in (ContestPhase.FINAL, ContestPhase.CLOSED)):
            raise ValueError(f"its phase is `{self.phase}`, which does not go with its `final`")
        for entrant in self.entrants:
            if any(each.version and not entrant.version(each.version) for each in entrant.held):
                raise ValueError(f"{entrant.name} has handed in a version that it does not have")
