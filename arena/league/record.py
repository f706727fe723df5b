"""A league's `league.json`: its secret seed, its rules, and every entry that it has had."""

from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from arena.errors import BadInput
from arena.store import slug, write_whole
from referee.cribbage import Rules
from referee.formats import encode, excerpt
from referee.match import Entrant

LEAGUE_FORMAT = "cribbage-league"
LEAGUE_VERSION = 1
ChangeKind: TypeAlias = Literal["joined", "updated", "broken", "retired", "returned"]


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Trouble(Struct):
    """Why an entry is broken, in the words of `arena check`."""

    seen: str
    cause: str
    fix: str
    reply: str | None = None
    stderr: str = ""

    def __str__(self) -> str:
        lines = [self.seen, *([f"Reply: {excerpt(self.reply, 300)}"] if self.reply else [])]
        return "\n".join([*lines, self.stderr, f"Cause: {self.cause}", f"Fix: {self.fix}"]).replace(
            "\n\n", "\n"
        )


class Version(Struct):
    id: str
    time: datetime
    entrant: Entrant | None = None  # once it has passed; its `dir` is within the league's folder


class Entry(Struct):
    name: str
    place: str = ""  # of its source
    stamp: str = ""  # of its source, when that was last taken in
    versions: list[Version] = []
    playing: str | None = None  # the last version that worked
    problem: Trouble | None = None  # with its latest submission
    retired: bool = False

    @property
    def state(self) -> str:
        return "retired" if self.retired else "broken" if self.problem else "playing"

    @property
    def in_table(self) -> bool:
        return bool(self.playing) and not self.retired

    @property
    def folder(self) -> str:
        """A name for files, which no other entry shares."""
        return f"{slug(self.name)}-{blake2b(self.name.encode(), digest_size=4).hexdigest()}"

    def version(self, wanted: str | None) -> Version | None:
        return next((version for version in self.versions if version.id == wanted), None)

    def number_of(self, wanted: str) -> int:
        return [version.id for version in self.versions].index(wanted) + 1


class Change(Struct):
    time: datetime
    bot: str
    kind: ChangeKind
    number: int | None = None  # of the version

    @property
    def words(self) -> str:
        return {
            "joined": "joined",
            "updated": f"now plays version {self.number}",
            "broken": "handed in a broken entry",
            "retired": "was retired",
            "returned": "came back",
        }[self.kind]


class LeagueRecord(Struct):
    format: str
    version: int
    seed: str
    rules: Rules
    entries: list[Entry] = []
    changes: list[Change] = []

    def __post_init__(self) -> None:
        for entry in (entry for entry in self.entries if entry.playing):
            if not getattr(entry.version(entry.playing), "entrant", None):
                raise ValueError(f"{entry.name} plays a version that it does not have")


def read_record(file: Path) -> LeagueRecord:
    try:
        data = msgspec.json.decode(file.read_text("utf-8-sig"), type=dict)
        if data.get("format") != LEAGUE_FORMAT:
            raise ValueError(f'it does not hold "format": "{LEAGUE_FORMAT}"')
        if isinstance(data.get("version"), int) and data["version"] > LEAGUE_VERSION:
            raise ValueError(f"it has format version {data['version']}: upgrade cribbage-arena")
        return msgspec.convert(data, LeagueRecord)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{file}: {error}") from None


def write_record(file: Path, record: LeagueRecord) -> None:
    write_whole(file, msgspec.json.format(encode(record)) + b"\n", 0o600)
