"""How `run.json` and `league.json` store bots and settings.

These are the formats, and the referee's own types are not: a field added to those changes no file.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from arena.config.entry import Entry, Kind
from referee.formats.log import RulesRecord
from referee.formats.protocol import MAX_TABLES
from referee.match.models import ModelSpec
from referee.match.settings import BotKind, BotSpec, MatchSettings, Origin, ResourceLimits, Sandbox


def fields_of(value: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


class OriginRecord(Struct, frozen=True):
    place: str
    path: str
    in_work_tree: bool
    run: list[str]
    commit: str | None
    version: str
    notes: list[str]

    def origin(self) -> Origin:
        kind = Kind.GIT if self.commit else Kind.FILE
        entry = Entry(kind, self.place, "", in_work_tree=self.in_work_tree)
        return Origin(**msgspec.structs.asdict(self), foreign=entry.is_foreign)


class BotRecord(Struct, frozen=True, omit_defaults=True):
    name: str
    run: Annotated[list[str], Meta(min_length=1)]
    dir: str
    build: list[str] = []
    env: dict[str, str] = {}
    memory: int | None = None
    processes: int | None = None
    disk: int | None = None
    kind: BotKind = "command"
    partner: "BotRecord | None" = None
    origin: OriginRecord | None = None
    move_time: float | None = None
    seed_name: str | None = None
    shares_dir: bool = False
    model: ModelSpec | None = None

    @classmethod
    def of(cls, bot: BotSpec) -> "BotRecord":
        origin = msgspec.convert(bot.origin, OriginRecord | None, from_attributes=True)
        return cls(
            partner=cls.of(bot.partner) if bot.partner else None,
            origin=origin,
            **fields_of(bot.limits, _LIMITS),
            **fields_of(bot, _AS_STORED),
        )

    def spec(self) -> BotSpec:
        return BotSpec(
            partner=self.partner.spec() if self.partner else None,
            origin=self.origin.origin() if self.origin else None,
            limits=ResourceLimits(**fields_of(self, _LIMITS)),
            **fields_of(self, _AS_STORED),
        )


_LIMITS = ResourceLimits.__struct_fields__
_AS_STORED = set(BotRecord.__struct_fields__) - {"partner", "origin", *_LIMITS}


class SettingsRecord(Struct, frozen=True):
    rules: RulesRecord = RulesRecord()
    move_time: float = 2.0
    start_time: float = 30.0
    max_faults: int = 10
    tables: Annotated[int, Meta(ge=1, le=MAX_TABLES)] = 256
    hidden: list[str] | None = None  # from bots in the sandbox
    sandbox: Literal["all", "foreign", "none"] | None = None  # since version 4 of `run.json`

    @classmethod
    def of(cls, settings: MatchSettings) -> "SettingsRecord":
        sandbox = settings.sandbox
        return cls(
            rules=RulesRecord.of(settings.rules),
            move_time=settings.move_time,
            start_time=settings.start_time,
            max_faults=settings.max_faults,
            tables=settings.tables,
            hidden=sandbox.hidden if sandbox else None,
            sandbox="none" if not sandbox else "all" if sandbox.for_all else "foreign",
        )

    def settings(self) -> MatchSettings:
        whom = self.sandbox or ("foreign" if self.hidden is None else "all")
        return MatchSettings(
            rules=self.rules.rules(),
            move_time=self.move_time,
            start_time=self.start_time,
            max_faults=self.max_faults,
            tables=self.tables,
            sandbox=None if whom == "none" else Sandbox(self.hidden or [], for_all=whom == "all"),
        )
