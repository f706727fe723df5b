"""The events that a runner reports as it plays."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Preparing:
    """Bots are being built and greeted."""


@dataclass(frozen=True)
class Scheduled:
    """The format has named its matches, and their bots are ready."""

    games: int  # that those matches have already
    planned: int


@dataclass(frozen=True)
class GamesLogged:
    log: str
    games: int
    forfeits: int  # among those games


@dataclass(frozen=True)
class MatchHalted:
    """A match cannot go on, and is left for later. The others do go on."""

    log: str
    reason: str
    bot: str = ""  # which could not be started, if that is the reason


@dataclass(frozen=True)
class Tick:
    """Another second of play has gone by."""


RunnerEvent: TypeAlias = Preparing | Scheduled | GamesLogged | MatchHalted | Tick
