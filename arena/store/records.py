"""Bots and settings as `run.json` and `league.json` store them.

These are the formats, and the referee's own types are not: a field added to those changes no file.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from arena.errors import BadInput
from referee.formats import MAX_TABLES, RulesRecord
from referee.match import BotSpec, MatchSettings, Origin, Sandbox

_T = TypeVar("_T")


class OriginRecord(Struct, frozen=True):
    place: str
    path: str
    in_work_tree: bool
    run: list[str]
    commit: str | None
    version: str
    notes: list[str]


class BotRecord(Struct, frozen=True, omit_defaults=True):
    name: str
    run: Annotated[list[str], Meta(min_length=1)]
    dir: str
    build: list[str] = []
    env: dict[str, str] = {}
    memory: int | None = None
    kind: Literal["command", "house", "folder"] = "command"
    partner: "BotRecord | None" = None
    origin: OriginRecord | None = None

    @classmethod
    def of(cls, bot: BotSpec) -> "BotRecord":
        return cls(
            name=bot.name,
            run=bot.run,
            dir=bot.dir,
            build=bot.build,
            env=bot.env,
            memory=bot.memory,
            kind=bot.kind,
            partner=cls.of(bot.partner) if bot.partner else None,
            origin=msgspec.convert(bot.origin, OriginRecord, from_attributes=True)
            if bot.origin
            else None,
        )

    def spec(self) -> BotSpec:
        return BotSpec(
            name=self.name,
            run=self.run,
            dir=self.dir,
            build=self.build,
            env=self.env,
            memory=self.memory,
            kind=self.kind,
            partner=self.partner.spec() if self.partner else None,
            origin=msgspec.convert(self.origin, Origin, from_attributes=True)
            if self.origin
            else None,
        )


class SettingsRecord(Struct, frozen=True):
    rules: RulesRecord = RulesRecord()
    move_time: float = 2.0
    start_time: float = 30.0
    max_faults: int = 10
    tables: Annotated[int, Meta(ge=1, le=MAX_TABLES)] = 256
    hidden: list[str] | None = None  # null unless there is a sandbox

    @classmethod
    def of(cls, settings: MatchSettings) -> "SettingsRecord":
        return cls(
            rules=RulesRecord.of(settings.rules),
            move_time=settings.move_time,
            start_time=settings.start_time,
            max_faults=settings.max_faults,
            tables=settings.tables,
            hidden=settings.sandbox.hidden if settings.sandbox else None,
        )

    def settings(self) -> MatchSettings:
        return MatchSettings(
            rules=self.rules.rules(),
            move_time=self.move_time,
            start_time=self.start_time,
            max_faults=self.max_faults,
            tables=self.tables,
            sandbox=None if self.hidden is None else Sandbox(self.hidden),
        )


def read_stored(
    file: Path,
    kind: type[_T],
    label: str,
    newest: int,
    migrate: Callable[[dict[str, Any]], _T] | None = None,
) -> _T:
    """Read a file of JSON whose `format` is `label`, and whose `version` is at most `newest`.

    One of an older version is given to `migrate`, if there is such a function.
    """
    try:
        data = msgspec.json.decode(file.read_text("utf-8-sig"), type=dict)
        if data.get("format") != label:
            raise ValueError(f'it does not hold "format": "{label}"')
        if isinstance(data.get("version"), int) and data["version"] > newest:
            raise ValueError(f"it has format version {data['version']}: upgrade cribbage-arena")
        if migrate and data.get("version") != newest:
            return migrate(data)
        return msgspec.convert(data, kind)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{file}: {error}") from None


def as_stored(record: Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record)) + b"\n"
