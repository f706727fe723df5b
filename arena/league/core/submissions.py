"""The state machine of a submission.

    RECEIVED -> CHECKING -> PASSED | FAILED | BLOCKED

It goes back to RECEIVED when the limits change, when what it lacked is installed, on `--retry`, and
a while after it was blocked.
"""

from bisect import insort
from datetime import datetime, timedelta
from operator import attrgetter

from arena.league.core.entrants import Entrant, State, Submission, Version
from arena.league.core.events import Arrival, Check, CheckEnded
from referee.formats.problems import Problem

_FIRST_PAUSE = timedelta(seconds=5)
_LONGEST_PAUSE = timedelta(minutes=5)


def pause_after(faults: int) -> timedelta:
    """Return the wait before another try, after so many faults of this machine in a row."""
    return min(_FIRST_PAUSE * (1 << min(faults - 1, 10)), _LONGEST_PAUSE)


def note_version(entrant: Entrant, arrival: Arrival) -> None:
    """Add an arrival's version to the entrant's, unless its files are kept already."""
    if not (new := arrival.version):
        return
    if not (known := entrant.version(new.id)):
        entrant.versions.append(new)
        return
    known.contents = new.contents
    known.members = new.members
    if not known.bot:
        known.bot = new.bot
        known.receipt = new.receipt
        known.home = new.home


def receive(entrant: Entrant, arrival: Arrival) -> Submission:
    """Put a submission among the entrant's by when it was received, not by when it was unpacked."""
    note_version(entrant, arrival)
    submission = arrival.submission
    submission.number = len(entrant.held) + 1
    submission.id = f"{entrant.name}#{submission.number}"
    submission.people = submission.people or entrant.people
    submission.place = "" if submission.receipt else entrant.listing.place
    submission.state = State.FAILED if submission.problem else State.RECEIVED
    insort(entrant.submissions, submission, key=attrgetter("received"))
    return submission


def next_check(entrant: Entrant) -> Check | None:
    """Return the check that is wanted for this entrant, whether or not it is under way."""
    pending = entrant.pending
    limits = entrant.listing.limits
    if not (pending and pending.version and limits) or pending.state is State.BLOCKED:
        return None
    return Check(entrant.key, pending.number, pending.version, limits)


def begin_check(submission: Submission, building: bool) -> None:
    submission.state = State.CHECKING
    submission.building = building


def end_check(entrant: Entrant, submission: Submission, result: CheckEnded) -> None:
    submission.state = State.FAILED if result.problem else State.PASSED
    submission.problem = result.problem
    submission.notes = result.notes
    submission.packages = result.packages
    submission.tool = result.tool
    submission.provisional = submission.building = False
    submission.blocker = None
    submission.blocks = 0
    if not result.problem:
        version = entrant.version(submission.version)
        assert version
        version.bot = result.bot or version.bot
        version.built = True
        version.passed_under = result.check.limits
        version.notes = result.version_notes
        version.moves = result.moves or version.moves


def block(submission: Submission, problem: Problem, now: datetime) -> None:
    submission.state = State.BLOCKED
    submission.building = False
    submission.blocker = problem
    submission.blocks += 1
    submission.retry_at = now + pause_after(submission.blocks)


def check_again(entrant: Entrant, submission: Submission) -> None:
    """Put a submission back to RECEIVED. If it is playing, it stays in the table meanwhile."""
    if (version := entrant.version(submission.version)) and version.bot:
        submission.provisional = submission is entrant.counting
        submission.state = State.RECEIVED
        submission.building = False
        submission.retry_at = None


def drop_build(entrant: Entrant, version: Version) -> None:
    """Have a version built again before any submission of it can play."""
    version.built = False
    for submission in entrant.submissions:
        if submission.version == version.id:
            submission.provisional = False
            if submission.state is State.PASSED:
                submission.state = State.RECEIVED


def check_all_again(entrant: Entrant) -> None:
    for submission in entrant.submissions:  # the oldest first, so that only one is provisional
        check_again(entrant, submission)


def give_up_checks(entrant: Entrant, but: Submission | None = None) -> None:
    """Give up any check that is under way or blocked, except that of one submission."""
    for submission in entrant.submissions:
        if submission.state in (State.CHECKING, State.BLOCKED) and submission is not but:
            check_again(entrant, submission)
