"""A league's `league.json`: its secret seed, its terms, and all that it has been handed."""

from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct, field, structs

from arena.store import BotRecord, as_stored, read_stored, slug, with_submissions
from referee.cribbage import Rules
from referee.formats import RulesRecord, excerpt

_FORMAT = "cribbage-league"
_VERSION = 2  # written only by leagues that version 1 could not go on with
_FIRST_KINDS = "joined", "updated", "broken", "retired", "returned"
ChangeKind: TypeAlias = Literal[
    "joined", "updated", "broken", "retired", "returned", "kept", "late", "unfit", "replayed"
]


def now() -> datetime:
    return datetime.now(UTC)


class ProblemRecord(Struct):
    """Why an entry is broken, in the words of `arena check`."""

    seen: str
    cause: str
    fix: str
    reply: str | None = None
    stderr: str = ""
    lines: list[str] = []  # that bring it about

    def __str__(self) -> str:
        reply = f"Reply: {excerpt(self.reply, 300)}" if self.reply else ""
        parts = self.seen, reply, self.stderr, f"Cause: {self.cause}", f"Fix: {self.fix}"
        return "\n".join(filter(None, parts))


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
    # Once it has been built and has passed. Its `dir` is within the league's folder.
    bot: BotRecord | None = field(default=None, name="entrant")
    passed_under: Limits | None = None
    contents: str = ""  # a digest that leaves out the files' names, by which copies are found
    members: list[str] = []  # the names of a pair's bots


class Submission(Struct, omit_defaults=True):
    """One handing in: an upload, a return to an earlier version, or a change to an entry."""

    received: datetime  # by this machine's clock
    version: str | None = None  # unless it could not be unpacked
    bot: BotRecord | None = None
    receipt: str = ""  # its name under `uploads/`, if it came through the entrant's link
    file: str = ""  # the name of an upload
    branch: str | None = None
    commit: str | None = None
    doubt: str = ""  # about the branch
    submodules: list[str] = []
    late: bool = False  # under the deadline as it is now
    checked_under: Limits | None = None
    problem: ProblemRecord | None = None
    notes: list[str] = []  # on what it lacks
    packages: list[str] = []  # that it asks for, and the league's Python lacks

    @property
    def passed(self) -> bool:
        return bool(self.checked_under) and not self.problem

    @property
    def origin(self) -> str:
        branch = f"branch {excerpt(self.branch, 60)}, " if self.branch else ""
        return f"{branch}commit {self.commit[:10]}" if self.commit else ""


class Entrant(Struct):
    """A name in the league, with all that has been handed in under it."""

    name: str
    place: str = ""  # of its entry, if the config gives it one
    fingerprint: str = field(default="", name="stamp")  # of that entry, when last taken in
    versions: list[Version] = []
    playing: str | None = None  # the last version that worked and was on time
    problem: ProblemRecord | None = None  # with the last submission that was judged
    retired: bool = False
    matched: bool = False  # whether a pattern found its entry
    submissions: list[Submission] = []
    played_under: Limits | None = None

    @property
    def key(self) -> str:
        """Its name, as names are compared."""
        return self.name.casefold()

    @property
    def on_time(self) -> list[Submission]:
        return [each for each in self.submissions if not each.late]

    @property
    def state(self) -> str:
        if self.retired or self.problem:
            return "retired" if self.retired else "broken"
        if self.playing:
            return "playing"
        if self.submissions:
            return "waiting" if self.on_time else "late"
        return "waiting" if self.place else "absent"

    @property
    def in_table(self) -> bool:
        return bool(self.playing) and not self.retired

    @property
    def folder(self) -> str:
        """A name for files, which no other entrant shares."""
        return f"{slug(self.name)}-{blake2b(self.name.encode(), digest_size=4).hexdigest()}"

    def version(self, wanted: str | None) -> Version | None:
        return next((version for version in self.versions if version.id == wanted), None)

    def number_of(self, wanted: str | None) -> int | None:
        return next((n for n, version in enumerate(self.versions, 1) if version.id == wanted), None)

    def submission_of(self, version: str | None) -> Submission | None:
        """The last that brought this version, and if any was on time, the last of those."""
        own = [each for each in self.submissions if version and each.version == version]
        return min(reversed(own), key=lambda each: each.late, default=None)

    def standing_of(self, submission: Submission) -> str:
        """A word or two on what has come of a submission."""
        if submission.late or submission.problem:
            return "late" if submission.late else "broken"
        if submission is self.submission_of(self.playing) and submission.passed:
            return "retired" if self.retired else "playing"
        later = self.on_time[[each is submission for each in self.on_time].index(True) + 1 :]
        worked = (version := self.version(submission.version)) and version.bot
        if any(each.passed for each in later) or (later and worked):
            return "replaced" if worked else "skipped"
        return "waiting"


class Change(Struct):
    time: datetime
    bot: str
    kind: ChangeKind
    number: int | None = None  # of the version, or of the matches that are played again
    origin: str = ""  # the version's branch and commit

    @property
    def words(self) -> str:
        origin = f" ({self.origin})" if self.origin else ""
        which = f", version {self.number}" if self.number else ""
        return {
            "joined": f"joined{origin}",
            "updated": f"now plays version {self.number}{origin}",
            "kept": f"handed in version {self.number} again, which goes on playing",
            "broken": f"handed in a broken entry{which}{origin}",
            "late": "changed after the deadline, which does not count",
            "unfit": f"has left the table: version {self.number} no longer counts or works",
            "replayed": f"forfeited under the old limits, and replays {self.number} of its matches",
            "retired": "was retired",
            "returned": "came back",
        }[self.kind]


class Terms(Struct):
    """What the config last said, so that the table can be read without it."""

    title: str | None = None
    games: int = 0  # in each match
    move_ms: int | None = None
    deadline: datetime | None = None
    final_games: int = 0


class LeagueRecord(Struct):
    format: str
    version: int
    seed: str
    stored_rules: RulesRecord = field(name="rules")
    entrants: list[Entrant] = field(default_factory=list, name="entries")
    changes: list[Change] = []
    nameless: list[Entrant] = []  # entries whose name another holds
    terms: Terms = field(default_factory=Terms)
    replays: dict[str, int] = {}  # by log, how often its match has been begun again on new cards
    finals: int = 0  # that have been begun. A deadline that is extended leads to another.
    in_final: bool = False  # whether the last of those stands

    def __post_init__(self) -> None:
        for entrant in (entrant for entrant in self.entrants if entrant.playing):
            if not getattr(entrant.version(entrant.playing), "bot", None):
                raise ValueError(f"{entrant.name} plays a version that it does not have")

    @property
    def rules(self) -> Rules:
        return self.stored_rules.rules()

    def is_late(self, moment: datetime) -> bool:
        return bool(self.terms.deadline and moment >= self.terms.deadline)

    def entrant(self, name: str) -> Entrant | None:
        key = name.casefold()
        return next((each for each in self.entrants if each.key == key), None)


def new_record(seed: str, rules: Rules) -> LeagueRecord:
    return LeagueRecord(_FORMAT, 1, seed, RulesRecord.of(rules))


def read_record(file: Path) -> LeagueRecord:
    return read_stored(file, LeagueRecord, _FORMAT, _VERSION, with_submissions)


def encode_record(record: LeagueRecord) -> bytes:
    if (
        record.terms.deadline
        or any(change.kind not in _FIRST_KINDS for change in record.changes)
        or any(each.receipt for entrant in record.entrants for each in entrant.submissions)
        or record.replays
    ):
        record.version = _VERSION
    return as_stored(record)
