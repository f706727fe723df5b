"""What a format is, and the matches that it asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from arena.stats.tally import Tally
from referee.formats.log import DuelTerms, GameRecord, Trial
from referee.match.settings import BotSpec, MatchSettings


class StopRule(Protocol):
    """A test that ends a match early. It is shown each round once, in schedule order."""

    @property
    def decided(self) -> bool: ...

    def add_round(self, games: Sequence[GameRecord]) -> None: ...


@dataclass(frozen=True)
class Pairing:
    """A match to play. To extend it, ask for the same `log` with more `games`."""

    bots: Sequence[BotSpec]
    settings: MatchSettings
    games: int  # in all, rounded up to whole rounds
    log: str  # the name of its file, by which the match is known
    cards: Sequence[str] | None = None  # what its cards are drawn from, if not its bots' names
    stop_rule: StopRule | None = None
    trial: Trial | None = None  # these two are for its log's header
    duel: DuelTerms | None = None
    # If its bots differ from these only in their variables, these are built and greeted instead. It
    # is then played in as few blocks as keep every job busy, and a variant that cannot start loses.
    checked_as: Sequence[BotSpec] = ()

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]


class Format(Protocol):
    def next_matches(self, results: Mapping[str, Tally]) -> Sequence[Pairing]:
        """Return the matches that are wanted now, the most urgent first.

        `results` holds, by log, each match that has been asked for before. Finished matches may be
        listed again, and one that is no longer listed is left where it stands. The format is done
        when it lists nothing that is unfinished.
        """
