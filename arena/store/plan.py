"""This module reads and writes a run's plan, `run.json`, from which it can be resumed."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from arena.config import Setting, without_secrets
from arena.store.records import BotRecord, SettingsRecord, as_stored, read_stored
from referee.match import BotSpec, MatchSettings, whole_rounds

_FORMAT = "cribbage-run"
_VERSION = 4


class MatchRecord(Struct, omit_defaults=True):
    bots: list[str]
    log: Annotated[str, Meta(pattern=r"^[\w-]+\.jsonl\Z")]
    cards: list[str] | None = None  # the names that its cards are drawn from, if not its bots'


@dataclass
class Plan:
    seed: str
    games: int  # in each match
    settings: MatchSettings
    bots: list[BotSpec]
    matches: list[MatchRecord]
    wire: bool = False
    margin: float | None = None  # makes the run a duel
    no_worse: bool = False  # makes that duel a gate
    tuned: list[Setting] = field(default_factory=list)  # makes it a tuning, with `games` in all
    candidates: list[str] = field(default_factory=list)  # of a sweep
    rated: bool = False  # makes it a rating of all its bots but the last
    home: str | None = None  # the run's folder when this was written, to follow it if it moves
    release: str | None = None  # that began the run; those before 0.3.0 did not say
    # If there is no `release`: by bot, its version when it was first resumed, and that in its logs.
    renamed: dict[str, tuple[str, str]] = field(default_factory=dict)

    @property
    def members(self) -> list[BotSpec]:
        """Return its bots, with each pair taken apart."""
        return [member for bot in self.bots for member in bot.members]

    @property
    def swept(self) -> dict[str, dict[str, str]]:
        """Return the variables of each candidate of a sweep, by its name."""
        return {bot.name: bot.env for bot in self.bots if bot.name in self.candidates}

    @property
    def match_games(self) -> int:
        return whole_rounds(self.games, self.settings.rules.players)


class _PlanRecord(Struct, kw_only=True):
    format: str
    version: int
    seed: str
    games: Annotated[int, Meta(ge=1)]
    bots: list[BotRecord]
    matches: list[MatchRecord]
    wire: bool = False
    margin: Annotated[float, Meta(gt=0, lt=50)] | None = None
    renamed: dict[str, tuple[str, str]] = {}
    candidates: list[str] = []
    home: str | None = None
    release: str | None = None
    no_worse: bool = False
    tuned: list[Setting] = []
    rated: bool = False
    terms: SettingsRecord

    def __post_init__(self) -> None:
        names = {bot.name for bot in self.bots}
        sides = self.terms.rules.rules().sides
        if any(len(names.intersection(match.bots)) != sides for match in self.matches):
            raise ValueError("a match does not fit the run's bots and rules")
        if (self.tuned and len(self.bots) != 2) or (self.margin and len(self.matches) != 1):
            raise ValueError("a duel has one match, and a tuning two bots")


def slug(name: str) -> str:
    """Return a name made safe to stand in a file's name, on any file system."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_]+", "-", plain)[:40].strip("-") or "bot"


def encode_plan(plan: Plan) -> bytes:
    record = _PlanRecord(
        format=_FORMAT,
        version=_VERSION,
        seed=plan.seed,
        games=plan.games,
        bots=[BotRecord.of(bot.with_each(without_secrets)) for bot in plan.bots],
        matches=plan.matches,
        wire=plan.wire,
        margin=plan.margin,
        renamed=plan.renamed,
        candidates=plan.candidates,
        home=plan.home,
        release=plan.release,
        no_worse=plan.no_worse,
        tuned=plan.tuned,
        rated=plan.rated,
        terms=SettingsRecord.of(plan.settings),
    )
    return as_stored(record)


def read_plan(folder: Path) -> Plan:
    """Read a `run.json` of any version. Each has only added keys, whose defaults fill the rest."""
    record = read_stored(folder / "run.json", _PlanRecord, _FORMAT, _VERSION)
    return Plan(
        seed=record.seed,
        games=record.games,
        settings=record.terms.settings(),
        bots=[bot.spec() for bot in record.bots],
        matches=record.matches,
        wire=record.wire,
        margin=record.margin,
        candidates=record.candidates,
        home=record.home,
        release=record.release,
        no_worse=record.no_worse,
        tuned=record.tuned,
        rated=record.rated,
        renamed=record.renamed,
    )
