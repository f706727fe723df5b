"""This module migrates `league.json` from version 1 or 2 to the newest."""

from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct, field

from arena.league.core import (
    Entrant,
    Final,
    Finalist,
    LeagueRecord,
    Limits,
    Listing,
    News,
    Phase,
    State,
    Submission,
    Terms,
    Version,
)
from arena.store import BotRecord
from referee.formats import Problem, RulesRecord
from referee.match import ResourceLimits, whole_rounds


class _OldLimits(Struct):
    move_time: float
    start_time: float
    tables: int
    sandbox: bool
    memory: list[int | None]


def _limits(old: _OldLimits | None) -> Limits | None:
    if not old:
        return None
    resources = [ResourceLimits(memory) for memory in old.memory]
    return Limits(old.move_time, old.start_time, old.tables, old.sandbox, resources)


class _OldVersion(Struct):
    id: str
    time: datetime
    bot: BotRecord | None = field(default=None, name="entrant")  # once it had been built
    passed_under: _OldLimits | None = None
    contents: str = ""
    members: list[str] = []


class _OldSubmission(Struct):
    received: datetime
    version: str | None = None
    bot: BotRecord | None = None
    receipt: str = ""
    file: str = ""
    branch: str | None = None
    commit: str | None = None
    branch_warning: str = field(default="", name="doubt")
    submodules: list[str] = []
    late: bool = False
    checked_under: _OldLimits | None = None
    problem: Problem | None = None
    notes: list[str] = []
    packages: list[str] = []


class _OldEntrant(Struct):
    name: str
    place: str = ""
    stamp: str = ""
    versions: list[_OldVersion] = []
    playing: str | None = None
    problem: Problem | None = None
    retired: bool = False
    matched: bool = False
    submissions: list[_OldSubmission] | None = None  # the second release kept none
    played_under: _OldLimits | None = None


class _OldTerms(Struct):
    title: str | None = None
    games: int = 0
    deadline: datetime | None = None
    final_games: int = 0


class _OldLeague(Struct):
    version: int
    seed: str
    rules: RulesRecord
    entries: list[_OldEntrant] = []
    changes: list[News] = []
    name_clashes: list[_OldEntrant] = field(default_factory=list, name="nameless")
    terms: _OldTerms = field(default_factory=_OldTerms)
    replays: dict[str, int] = {}
    finals: int = 0
    in_final: bool = False


def migrate(data: dict[str, Any]) -> LeagueRecord:
    """Convert an older record. Every version id, log and final keeps its name and its cards."""
    old = msgspec.convert(data, _OldLeague)
    entrants = [_entrant(each, old) for each in old.entries]
    games = whole_rounds(old.terms.final_games, old.rules.players)
    # The rosters of finals that were set aside were not kept, so none of those is played again.
    finals = [Final(number, {}, 0, published=True) for number in range(1, old.finals + 1)]
    if old.in_final:
        roster = {
            each.name: Finalist(each.playing, _limits(each.played_under))
            for each in old.entries
            if each.playing and not each.retired
        }
        finals[-1:] = [Final(old.finals, roster, games)]
    limits = (_limits(each.played_under) for each in old.entries if not each.retired)
    shared = next((each.for_all() for each in limits if each), None)
    return LeagueRecord(
        seed=old.seed,
        rules=old.rules,
        title=old.terms.title,
        terms=Terms(old.terms.games, old.terms.final_games, old.terms.deadline, shared),
        phase=Phase.FINAL if old.in_final else Phase.OPEN,
        entrants=entrants,
        turned_away={each.name: each.problem for each in old.name_clashes if each.problem},
        finals=finals,
        final=old.finals if old.in_final else None,
        replays=old.replays,
        news=old.changes,
    )


def _entrant(old: _OldEntrant, league: _OldLeague) -> Entrant:
    if old.playing and not any(each.id == old.playing and each.bot for each in old.versions):
        raise ValueError(f"{old.name} plays a version that it does not have")
    handed_in = _implied_submissions(old) if old.submissions is None else old.submissions
    on_time = (each for each in reversed(handed_in) if not (each.late or each.problem))
    counting = next((each for each in on_time if each.version == old.playing), None)
    submissions = []
    latest = datetime.min.replace(tzinfo=UTC)
    for number, each in enumerate(handed_in, 1):
        submission = _submission(each, number, old.played_under)
        submission.provisional = each is counting and submission.state is not State.PASSED
        # The list's order said which was newer. Only between uploads could it be wrong, and a
        # final that has begun is left as it is.
        if not each.late:
            latest = max(latest, each.received)
            submission.received = each.received if each.receipt and not league.in_final else latest
        submissions.append(submission)
    listing = Listing(
        key=old.name.casefold(),
        name=old.name,
        place=old.place,
        matched=old.matched,
        house=any(each.bot and each.bot.kind == "house" for each in old.versions),
        limits=_limits(old.played_under),
        deadline=league.terms.deadline,
    )
    return Entrant(
        name=old.name,
        listing=listing,
        retired=old.retired,
        versions=[_version(each, handed_in) for each in old.versions],
        submissions=sorted(submissions, key=attrgetter("received")),
        fingerprint=old.stamp,
        announced=old.playing,
        played_under=_limits(old.played_under),
    )


def _implied_submissions(old: _OldEntrant) -> list[_OldSubmission]:
    """Make up the submissions that explain an entrant of the second release."""
    passed = sorted((v for v in old.versions if v.bot), key=lambda v: v.id == old.playing)
    found = [_OldSubmission(version.time, version.id) for version in passed]
    if old.problem:
        last = next((version for version in old.versions[-1:] if not version.bot), None)
        time = last.time if last else datetime.fromtimestamp(0, UTC)
        found.append(_OldSubmission(time, last.id if last else None, problem=old.problem))
    return found


def _submission(old: _OldSubmission, number: int, limits: _OldLimits | None) -> Submission:
    is_checked = old.checked_under is not None and old.checked_under == limits
    state = State.PASSED if is_checked else State.RECEIVED
    if old.problem and (is_checked or not old.bot):
        state = State.FAILED
    return Submission(
        received=old.received,
        number=number,
        state=state,
        version=old.version,
        receipt=old.receipt,
        file=old.file,
        branch=old.branch,
        commit=old.commit,
        warning=old.branch_warning,
        submodules=old.submodules,
        problem=old.problem,
        notes=old.notes,
        packages=old.packages,
    )


def _version(old: _OldVersion, submissions: list[_OldSubmission]) -> Version:
    own = [each for each in submissions if each.version == old.id]
    return Version(
        id=old.id,
        time=old.time,
        bot=old.bot or next((each.bot for each in own if each.bot), None),
        receipt=next((each.receipt for each in own if each.file), ""),
        built=old.bot is not None,
        passed_under=_limits(old.passed_under),
        contents=old.contents,
        members=old.members,
    )
