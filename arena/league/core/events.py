"""All that can happen to a league. Entrants are named by their keys."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, TypeAlias

from arena.config.grading import Grading
from arena.league.core.entrants import Limits, Listing, Person, Submission, Version
from arena.league.core.record import Terms
from arena.store.records import BotRecord
from referee.formats.problems import Problem


class Arrival(NamedTuple):
    """A new submission, with its version unless it could not be unpacked."""

    submission: Submission
    version: Version | None = None


@dataclass(frozen=True)
class Check:
    """A submission to check, and the limits to check it under."""

    key: str
    submission: int
    version: str
    limits: Limits


@dataclass(frozen=True)
class Started:
    """The league has been started again, so nothing that was under way still is."""


@dataclass(frozen=True)
class CaughtUp:
    """The league has been told all that happened while it was stopped, so a final may begin."""


@dataclass(frozen=True)
class TimePassed:
    pass


@dataclass(frozen=True)
class ConfigLoaded:
    terms: Terms
    listings: list[Listing]
    title: str | None = None
    turned_away: dict[str, Problem] = field(default_factory=dict)
    people: list[Person] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the organiser
    unmatched: list[str] = field(default_factory=list)
    grading: Grading = field(default_factory=Grading)

    @cached_property
    def keys(self) -> set[str]:
        return {listing.key for listing in self.listings}

    @cached_property
    def listed(self) -> set[str]:
        """Return the keys of the people who are in the list."""
        return {person.key for person in self.people}


@dataclass(frozen=True)
class ArrivalBegan:
    """Something has been received whole, and is being stored."""

    key: str
    received: datetime


@dataclass(frozen=True)
class ArrivalEnded:
    """An arrival has been stored or refused."""

    key: str
    received: datetime


@dataclass(frozen=True)
class Uploaded:
    key: str
    arrival: Arrival


@dataclass(frozen=True)
class SourcesUnchanged:
    """The sources that still had their fingerprints, in a scan that began at this time."""

    addresses: dict[str, str]  # by key
    time: datetime


@dataclass(frozen=True)
class SourceRead:
    """A source had a new fingerprint, in a scan that began at this time, and has been copied."""

    key: str
    address: str
    time: datetime
    fingerprint: str
    arrivals: list[Arrival]  # the oldest first


@dataclass(frozen=True)
class SourceBlocked:
    """A source could not be read, by a fault of this machine or the network."""

    key: str
    problem: Problem


@dataclass(frozen=True)
class CheckBegan:
    check: Check
    building: bool = False


@dataclass(frozen=True)
class CheckEnded:
    check: Check
    problem: Problem | None = None
    bot: BotRecord | None = None  # as it has been built
    notes: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    tool: str = ""
    version_notes: list[str] = field(default_factory=list)
    moves: str = ""


@dataclass(frozen=True)
class CheckBlocked:
    check: Check
    problem: Problem


@dataclass(frozen=True)
class Installed:
    """The machine now has packages and tools that entries had asked for."""

    packages: set[str] = field(default_factory=set)
    tools: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class BuildsDropped:
    """Some versions' builds are about to be deleted, unless they are needed again."""

    key: str
    versions: list[str]


@dataclass(frozen=True)
class GamesCounted:
    games: dict[str, int]  # all that each of these logs has


@dataclass(frozen=True)
class MatchBlocked:
    """A match could not begin, because one of its bots could not be started."""

    log: str
    bot: str
    reason: str


@dataclass(frozen=True)
class ReplaysOrdered:
    """Some matches are to be played on new cards, since an old limit may have cost a game."""

    logs: dict[str, list[str]]  # by the key of the entrant that forfeited


@dataclass(frozen=True)
class LogsSetAside:
    """Logs have been moved away, so their entrants' games are all under the present limits."""

    logs: list[str]
    limits: dict[str, Limits | None]  # by key


@dataclass(frozen=True)
class Retried:
    """The organiser wants broken entries checked again."""


@dataclass(frozen=True)
class Admitted:
    """The organiser lets an entrant's last late submission count, or else this commit."""

    key: str
    commit: Arrival | None = None


@dataclass(frozen=True)
class Withdrawn:
    """The organiser retires an entrant that the config no longer finds."""

    key: str


@dataclass(frozen=True)
class Renamed:
    """The organiser says that a person has a new name, under which they may be listed already."""

    person: str  # a key
    name: str
    listed_as: str | None = None  # the key that the league gave to that name


@dataclass(frozen=True)
class AliasChosen:
    key: str
    alias: str


Event: TypeAlias = (
    Started
    | CaughtUp
    | TimePassed
    | ConfigLoaded
    | ArrivalBegan
    | ArrivalEnded
    | Uploaded
    | SourcesUnchanged
    | SourceRead
    | SourceBlocked
    | CheckBegan
    | CheckEnded
    | CheckBlocked
    | Installed
    | BuildsDropped
    | GamesCounted
    | MatchBlocked
    | ReplaysOrdered
    | LogsSetAside
    | Retried
    | Admitted
    | Withdrawn
    | Renamed
    | AliasChosen
)
