"""A league's `league.json`: its secret seed, its rules, and every entry that it has had."""

from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct, field

from arena.store import BotRecord, as_stored, read_stored, slug, write_whole
from referee.cribbage import Rules
from referee.formats import RulesRecord, excerpt

_FORMAT = "cribbage-league"
_VERSION = 1
ChangeKind: TypeAlias = Literal["joined", "updated", "broken", "retired", "returned"]


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class ProblemRecord(Struct):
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
    # Once it has passed. Its `dir` is within the league's folder.
    bot: BotRecord | None = field(default=None, name="entrant")


class Entrant(Struct):
    """A name in the league, with every version that has been entered under it."""

    name: str
    place: str = ""  # of its entry
    fingerprint: str = field(default="", name="stamp")  # of its entry, when last taken in
    versions: list[Version] = []
    playing: str | None = None  # the last version that worked
    problem: ProblemRecord | None = None  # with its latest submission
    retired: bool = False

    @property
    def key(self) -> str:
        """Its name, as names are compared."""
        return self.name.casefold()

    @property
    def state(self) -> str:
        return "retired" if self.retired else "broken" if self.problem else "playing"

    @property
    def in_table(self) -> bool:
        return bool(self.playing) and not self.retired

    @property
    def folder(self) -> str:
        """A name for files, which no other entrant shares."""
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
    stored_rules: RulesRecord = field(name="rules")
    entrants: list[Entrant] = field(default_factory=list, name="entries")
    changes: list[Change] = []

    def __post_init__(self) -> None:
        for entrant in (entrant for entrant in self.entrants if entrant.playing):
            if not getattr(entrant.version(entrant.playing), "bot", None):
                raise ValueError(f"{entrant.name} plays a version that it does not have")

    @property
    def rules(self) -> Rules:
        return self.stored_rules.rules()


def new_record(seed: str, rules: Rules) -> LeagueRecord:
    return LeagueRecord(_FORMAT, _VERSION, seed, RulesRecord.of(rules))


def read_record(file: Path) -> LeagueRecord:
    return read_stored(file, LeagueRecord, _FORMAT, _VERSION)


def write_record(file: Path, record: LeagueRecord) -> None:
    write_whole(file, as_stored(record), 0o600)
