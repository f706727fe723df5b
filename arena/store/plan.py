"""Read and write a run's plan, `run.json`, from which it can be resumed."""

import re
import unicodedata
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from arena.config.settings import Setting
from arena.store.records import BotRecord, SettingsRecord, fields_of
from arena.store.stored import Stored
from arena.store.vault import Vault
from arena.store.withheld import withhold
from referee.match.rounds import whole_rounds
from referee.match.settings import BotSpec, MatchSettings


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
        """Return the swept variables of each candidate, by its name."""
        candidates = (bot for bot in self.bots if bot.name in self.candidates)
        return {bot.name: bot.variables_in_name for bot in candidates}

    @property
    def match_games(self) -> int:
        return whole_rounds(self.games, self.settings.rules.players)


class PlanRecord(Stored, kw_only=True, tag="cribbage-run"):
    FILE = "run.json"
    MODE = 0o666

    version: int = 5
    seed: str
    games: Annotated[int, Meta(ge=1)]
    bots: list[BotRecord]
    matches: list[MatchRecord]
    wire: bool = False
    margin: Annotated[float, Meta(gt=0, lt=50)] | None = None
    renamed: dict[str, tuple[str, str]] = msgspec.field(default_factory=dict)
    candidates: list[str] = msgspec.field(default_factory=list)
    home: str | None = None
    release: str | None = None
    no_worse: bool = False
    tuned: list[Setting] = msgspec.field(default_factory=list)
    rated: bool = False
    terms: SettingsRecord

    def __post_init__(self) -> None:
        names = {bot.name for bot in self.bots}
        sides = self.terms.rules.rules().sides
        if any(len(names.intersection(match.bots)) != sides for match in self.matches):
            raise ValueError("a match does not fit the run's bots and rules")
        if (self.tuned and len(self.bots) != 2) or (self.margin and len(self.matches) != 1):
            raise ValueError("a duel has one match, and a tuning two bots")


_AS_STORED = {each.name for each in fields(Plan)} - {"bots", "settings"}


def slug(name: str) -> str:
    """Return a name made safe to stand in a file's name, on any file system."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_]+", "-", plain)[:40].strip("-") or "bot"


def write_plan(folder: Path, plan: Plan) -> None:
    vault = Vault()
    tuned = [setting.name for setting in plan.tuned]
    record = PlanRecord(
        bots=[BotRecord.of(withhold(bot, vault, tuned)) for bot in plan.bots],
        terms=SettingsRecord.of(plan.settings),
        **fields_of(plan, _AS_STORED),
    )
    record.write(folder)


def read_plan(folder: Path) -> Plan:
    record = PlanRecord.read(folder)
    return Plan(
        bots=[bot.spec() for bot in record.bots],
        settings=record.terms.settings(),
        **fields_of(record, _AS_STORED),
    )
