"""A league's `league.json`: its secret seed, its rules, and every entry that it has had."""

from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct, field, structs

from arena.store import BotRecord, as_stored, read_stored, slug, write_whole
from referee.cribbage import Rules
from referee.formats import RulesRecord, excerpt

_FORMAT = "cribbage-league"
_VERSION = 2  # written only by leagues that version 1 could not go on with
ChangeKind: TypeAlias = Literal[
    "joined", "updated", "broken", "retired", "returned", "replayed", "unfit"
]


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class ProblemRecord(Struct):
    """Why an entry is broken, in the words of `arena check`."""

    seen: str
    cause: str
    fix: str
    reply: str | None = None
    stderr: str = ""
    lines: list[str] = []  # that bring it about

    def __str__(self) -> str:
        lines = [self.seen, *([f"Reply: {excerpt(self.reply, 300)}"] if self.reply else [])]
        return "\n".join([*lines, self.stderr, f"Cause: {self.cause}", f"Fix: {self.fix}"]).replace(
            "\n\n", "\n"
        )


class Limits(Struct, frozen=True):
    """All in a config that can make a sound bot fail."""

    move_time: float
    start_time: float
    tables: int
    sandbox: bool
    memory: list[int | None]  # of the bot, or of each of a pair

    def with_clock(self, move_time: float) -> "Limits":
        return structs.replace(self, move_time=move_time)


class Version(Struct, omit_defaults=True):
    id: str
    time: datetime
    # Once it has passed. Its `dir` is within the league's folder.
    bot: BotRecord | None = field(default=None, name="entrant")
    passed_under: Limits | None = None
    branch: str | None = None  # these two are where it last came from, if from a repository
    commit: str | None = None

    @property
    def origin(self) -> str:
        branch = f"branch {excerpt(self.branch, 60)}, " if self.branch else ""
        return f"{branch}commit {self.commit[:10]}" if self.commit else ""


class Entrant(Struct):
    """A name in the league, with every version that has been entered under it."""

    name: str
    place: str = ""  # of its entry
    fingerprint: str = field(default="", name="stamp")  # of its entry, when last taken in
    versions: list[Version] = []
    playing: str | None = None  # the last version that worked
    problem: ProblemRecord | None = None  # with its latest submission
    retired: bool = False
    unfit: str | None = None  # the last version that worked, while it fails under newer limits
    notes: list[str] = []  # on what its latest submission lacks, or leaves in doubt
    packages: list[str] = []  # that it asks for, and the league's Python lacks
    checked_under: Limits | None = None
    played_under: Limits | None = None

    @property
    def key(self) -> str:
        """Its name, as names are compared."""
        return self.name.casefold()

    @property
    def state(self) -> str:
        if self.retired or self.problem:
            return "retired" if self.retired else "broken"
        return "playing" if self.playing else "waiting"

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
    number: int | None = None  # of the version, or of the matches that are played again
    origin: str = ""  # the version's branch and commit

    @property
    def words(self) -> str:
        origin = f" ({self.origin})" if self.origin else ""
        return {
            "joined": f"joined{origin}",
            "updated": f"now plays version {self.number}{origin}",
            "unfit": f"has left the table: version {self.number} fails under the new limits",
            "replayed": f"forfeited under the old limits, and replays {self.number} of its matches",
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
    replays: dict[str, int] = {}  # by log, how often its match has been begun again on new cards

    def __post_init__(self) -> None:
        for entrant in (entrant for entrant in self.entrants if entrant.playing):
            if not getattr(entrant.version(entrant.playing), "bot", None):
                raise ValueError(f"{entrant.name} plays a version that it does not have")

    @property
    def rules(self) -> Rules:
        return self.stored_rules.rules()

    def entrant(self, name: str) -> Entrant | None:
        return next((each for each in self.entrants if each.key == name.casefold()), None)


def new_record(seed: str, rules: Rules) -> LeagueRecord:
    return LeagueRecord(_FORMAT, 1, seed, RulesRecord.of(rules))


def read_record(file: Path) -> LeagueRecord:
    return read_stored(file, LeagueRecord, _FORMAT, _VERSION)


def write_record(file: Path, record: LeagueRecord) -> None:
    if record.replays or any(change.kind == "unfit" for change in record.changes):
        record.version = _VERSION
    write_whole(file, as_stored(record), 0o600)
