"""This module defines all of a league that is saved, as `league.json`."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct, field

from arena.league.core.entrants import Entrant, Limits, Person
from arena.league.core.news import News
from referee.formats import Problem, RulesRecord

FORMAT = "cribbage-league"
FORMAT_VERSION = 3


class Phase(StrEnum):
    """These are the states of a contest. A league with no deadline stays open."""

    OPEN = "open"
    CHECKING_LAST = "checking last"
    FINAL = "final"
    CLOSED = "closed"


class Terms(Struct, frozen=True):
    """A `Terms` holds what the config says of the games.

    A final keeps the terms under which it began.
    """

    games: int = 0  # in each match
    final_games: int = 0
    deadline: datetime | None = None
    limits: Limits | None = None
    rivals: int | None = None  # past which an entrant meets a sample of the others
    extended_to: datetime | None = None  # the end of the last extension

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


class LeagueRecord(Struct, kw_only=True):
    format: str = FORMAT
    version: int = FORMAT_VERSION
    seed: str
    rules: RulesRecord
    title: str | None = None
    terms: Terms = Terms()
    phase: Phase = Phase.OPEN
    entrants: list[Entrant] = field(default_factory=list, name="entries")
    people: list[Person] = []  # all who have ever been under `entrants`
    turned_away: dict[str, Problem] = {}  # entries that have no place in the league, by file
    finals: list[Final] = []  # all that have been begun
    final: int | None = None  # the number of the one that stands
    replays: dict[str, int] = {}  # by log, how often its match has been begun again on new cards
    news: list[News] = []

    def __post_init__(self) -> None:
        has_final = any(final.number == self.final for final in self.finals)
        if has_final != (self.phase in (Phase.FINAL, Phase.CLOSED)):
            raise ValueError(f"its phase is `{self.phase}`, which does not go with its `final`")
        for entrant in self.entrants:
            if any(
                each.version and not entrant.version(each.version) for each in entrant.submissions
            ):
                raise ValueError(f"{entrant.name} has handed in a version that it does not have")
