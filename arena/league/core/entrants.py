"""An entrant and all that it has handed in. What is late or playing is never stored."""

from datetime import datetime
from enum import StrEnum
from hashlib import blake2b

from msgspec import Struct
from msgspec.structs import replace

from arena.store.plan import slug
from arena.store.records import BotRecord
from referee.formats.problems import Blame, Problem
from referee.formats.text import excerpt
from referee.match.settings import ResourceLimits


class Limits(Struct, frozen=True):
    """All the settings of a config that can make a sound bot fail."""

    move_time: float
    start_time: float
    tables: int
    sandbox: bool
    resources: list[ResourceLimits]  # of the bot, or of each of a pair

    def for_all(self) -> "Limits":
        """Return the limits that every entrant shares."""
        return replace(self, resources=[])


class Person(Struct, frozen=True, omit_defaults=True):
    """Somebody under `entrants`, who has a link and a grade."""

    keys: list[str]  # all that have stood for this person; the first never changes
    name: str
    id: str = ""
    known_as: list[str] = []  # the cells of the class list that identify them

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def marks(self) -> list[str]:
        """Return all that identifies them, with the part of any address before its `@`."""
        logins = (each.partition("@")[0] for each in self.known_as if "@" in each)
        return list(filter(None, [self.name, self.id, *self.known_as, *logins]))


class Listing(Struct, frozen=True, omit_defaults=True):
    """What the config says of one entrant."""

    key: str  # which never changes
    name: str  # as the organiser knows it
    people: list[str] = []  # their keys, if it is under `entrants`
    private: bool = False  # whether it comes from a class list, so that its name is not shown
    yardstick: bool = False
    place: str = ""  # of its source, if the config gives it one
    entry_name: str = ""  # which that source has
    address: str = ""  # a digest of all that the config says of that source, while it is watched
    matched: bool = False  # whether a pattern found it
    remote: bool = False
    house: bool = False
    limits: Limits | None = None
    deadline: datetime | None = None
    quota: int = 0  # bytes that are kept of what it hands in


class Version(Struct, omit_defaults=True):
    """One set of files and commands, however often it has been handed in."""

    id: str
    time: datetime  # at which it was first received
    bot: BotRecord | None = None  # its `dir` is within the league's folder
    receipt: str = ""  # of the upload that holds its files, if it came as one
    home: str = ""  # the `folder` of the entrant that received its files, if that is another
    built: bool = False
    passed_under: Limits | None = None
    contents: str = ""  # a digest that leaves out the files' names, by which copies are found
    members: list[str] = []  # the names of a pair's bots
    notes: list[str] = []  # from its last check
    moves: str = ""  # its answers to the positions that every version is asked


class State(StrEnum):
    """How far a submission has come with its check."""

    RECEIVED = "received"
    CHECKING = "checking"
    PASSED = "passed"
    FAILED = "failed"
    BLOCKED = "blocked"  # by a fault of this machine


class Submission(Struct, omit_defaults=True):
    """An upload, a return to an earlier version, or a change to a source."""

    received: datetime  # by this machine's clock
    id: str = ""  # which it keeps in every entrant that comes to have it
    people: list[str] = []  # the keys of those who were in the team when it was received
    inherited: bool = False  # whether they were another entrant then
    place: str = ""  # of its source, if it was no upload
    number: int = 0  # among its entrant's, in the order in which the league learnt of them
    state: State = State.RECEIVED
    version: str | None = None  # unless it could not be unpacked
    receipt: str = ""  # its name under `uploads/`, if it came through the entrant's link
    file: str = ""  # the name of an upload
    size: int = 0  # bytes that it counts towards the quota
    branch: str | None = None
    commit: str | None = None
    warning: str = ""  # that another branch may have been meant
    submodules: list[str] = []
    admitted: bool = False  # whether the organiser lets it count, however late it is
    excused: bool = False  # whether it came within an extension of one of its people
    provisional: bool = False  # whether it stays in the table while it is checked again
    problem: Problem | None = None  # that its last check found
    notes: list[str] = []  # on what it lacks
    packages: list[str] = []  # that it asks for, and the league's Python lacks
    tool: str = ""  # a program that it needs, and this machine lacks
    building: bool = False  # while it is checked
    blocker: Problem | None = None  # the fault of this machine that last stopped its check
    blocks: int = 0  # in a row
    retry_at: datetime | None = None  # while it is blocked

    @property
    def works(self) -> bool:
        return self.state is State.PASSED or self.provisional

    @property
    def origin(self) -> str:
        branch = f"branch {excerpt(self.branch, 60)}, " if self.branch else ""
        return f"{branch}commit {self.commit[:10]}" if self.commit else ""


class SubmissionOutcome(StrEnum):
    """What has come of a submission, as its entrant's page shows it."""

    RECEIVED = "received"
    BUILDING = "building"
    CHECKING = "checking"
    BLOCKED = "blocked"
    PLAYING = "playing"
    BROKEN = "broken"
    REPLACED = "replaced"
    SKIPPED = "skipped"
    LATE = "late"
    RETIRED = "retired"


class EntrantState(StrEnum):
    """Where an entrant stands, as the grades show it."""

    PLAYING = "playing"
    BROKEN = "broken"
    WAITING = "waiting"
    LATE = "late"
    ABSENT = "absent"
    RETIRED = "retired"


def _file_name(name: str) -> str:
    return f"{slug(name)}-{blake2b(name.encode(), digest_size=4).hexdigest()}"


class Entrant(Struct, omit_defaults=True):
    """A place in the league, with all that its present people have handed in."""

    name: str  # as its logs have it
    listing: Listing
    handle: str = ""  # the name that the league has made up for it, if it is private
    alias: str = ""  # the one that its people have chosen instead
    retired: bool = False
    unlisted: bool = False  # whether it has left the list, and stays until the organiser says why
    versions: list[Version] = []  # in the order in which the league learnt of them
    submissions: list[Submission] = []  # in order of receipt
    former: list[Submission] = []  # those whose people have all left it
    fingerprint: str = ""  # of its source, when that was last taken in
    read_at: datetime | None = None  # when its source last had that fingerprint
    source_problem: Problem | None = None  # why its source could not be read
    announced: str | None = None  # the version that the news last said was playing
    played_under: Limits | None = None  # the limits of its games in the open table

    @property
    def key(self) -> str:
        return self.listing.key

    @property
    def folder(self) -> str:
        """Return a name for files, which no other entrant shares."""
        return _file_name(self.name)

    @property
    def people(self) -> list[str]:
        """Return the keys of its people.

        One that is not under `entrants` stands for a person itself.
        """
        listing = self.listing
        return listing.people or ([] if listing.house or listing.yardstick else [self.key])

    @property
    def public_name(self) -> str:
        return (self.alias or self.handle) if self.listing.private else self.listing.name

    @property
    def is_public(self) -> bool:
        """Return whether the site may show it.

        Nothing is shown of a private one until it has played.
        """
        if self.listing.yardstick:
            return False
        return not self.listing.private or any(self.has_worked(v.id) for v in self.versions)

    @property
    def page(self) -> str:
        """Return the name of its public page, which stays the same and gives nothing away."""
        return _file_name(self.handle if self.listing.private else self.name)

    @property
    def held(self) -> list[Submission]:
        return [*self.submissions, *self.former]

    @property
    def stored(self) -> int:
        """Return the bytes that count towards its quota."""
        return sum(submission.size for submission in self.held)

    def is_past_deadline(self, time: datetime) -> bool:
        return self.listing.deadline is not None and time >= self.listing.deadline

    def is_late(self, submission: Submission) -> bool:
        is_let_off = submission.admitted or submission.excused
        return self.is_past_deadline(submission.received) and not is_let_off

    @property
    def on_time(self) -> list[Submission]:
        return [each for each in self.submissions if not self.is_late(each)]

    @property
    def candidates(self) -> list[Submission]:
        """Return the submissions that count or could come to, the newest first.

        One that its owner has replaced matters only while the newer ones have not passed.
        """
        found = []
        for submission in reversed(self.on_time):
            found.append(submission)
            if submission.state is State.PASSED:
                break
        return found

    @property
    def counting(self) -> Submission | None:
        """Return the last working submission that was on time."""
        return next((each for each in self.candidates if each.works), None)

    @property
    def playing(self) -> str | None:
        """Return the version of the submission that counts."""
        return counting.version if (counting := self.counting) else None

    @property
    def in_table(self) -> bool:
        return not (self.retired or self.listing.yardstick) and self.playing is not None

    @property
    def pending(self) -> Submission | None:
        """Return the submission whose check comes next, or is under way, or is blocked."""
        unfailed = (each for each in self.candidates if each.state is not State.FAILED)
        newest = next(unfailed, None)
        return newest if newest and newest.state is not State.PASSED and not self.retired else None

    @property
    def problem(self) -> Problem | None:
        """Return why its last submission that has been judged is broken, if it is."""
        judged = (each for each in self.candidates if each.works or each.state is State.FAILED)
        return last.problem if (last := next(judged, None)) else None

    @property
    def host_fault(self) -> Problem | None:
        """Return any fault of this machine that holds back its source or its check."""
        if self.source_problem and self.source_problem.blame is not Blame.ENTRY:
            return self.source_problem
        return pending.blocker if (pending := self.pending) else None

    @property
    def late_attempt(self) -> Submission | None:
        """Return its last submission, if that is late. A house bot's comes with a new release."""
        if self.listing.house:
            return None
        return next((each for each in self.submissions[-1:] if self.is_late(each)), None)

    @property
    def state(self) -> EntrantState:
        if self.retired:
            return EntrantState.RETIRED
        if self.problem:
            return EntrantState.BROKEN
        if self.playing:
            return EntrantState.PLAYING
        if self.pending or (self.listing.address and not self.read_at):
            return EntrantState.WAITING
        return EntrantState.LATE if self.submissions else EntrantState.ABSENT

    def outcome_of(self, submission: Submission) -> SubmissionOutcome:
        if self.is_late(submission):
            return SubmissionOutcome.LATE
        if submission.state is State.FAILED:
            return SubmissionOutcome.BROKEN
        if submission is self.counting:
            return SubmissionOutcome.RETIRED if self.retired else SubmissionOutcome.PLAYING
        if submission is self.pending:
            if submission.state is State.CHECKING:
                return (
                    SubmissionOutcome.BUILDING
                    if submission.building
                    else SubmissionOutcome.CHECKING
                )
            return (
                SubmissionOutcome.BLOCKED
                if submission.state is State.BLOCKED
                else SubmissionOutcome.RECEIVED
            )
        if self.has_worked(submission.version):
            return SubmissionOutcome.REPLACED
        is_candidate = any(each is submission for each in self.candidates)
        return SubmissionOutcome.RECEIVED if is_candidate else SubmissionOutcome.SKIPPED

    def version(self, wanted: str | None) -> Version | None:
        return next((version for version in self.versions if version.id == wanted), None)

    def has_worked(self, wanted: str | None) -> bool:
        version = self.version(wanted)
        return bool(version and (version.built or version.passed_under))

    def number_of(self, wanted: str | None) -> int | None:
        return next((n for n, version in enumerate(self.versions, 1) if version.id == wanted), None)

    def submission_of(self, version: str | None) -> Submission | None:
        """Return the last submission of this version, preferring those that were on time."""
        own = [each for each in self.submissions if version and each.version == version]
        return min(reversed(own), key=self.is_late, default=None)
