"""Convert an older `league.json`. Every version id, log and final keeps its name and cards."""

from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from arena.league.core.entrants import Entrant, Limits, Listing, Person, State, Submission, Version
from arena.league.core.news import News
from arena.store.records import BotRecord
from referee.formats.log import RulesRecord
from referee.formats.problems import Problem
from referee.match.credentials import without_login
from referee.match.rounds import whole_rounds
from referee.match.settings import ResourceLimits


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


def migrate(data: dict[str, Any]) -> dict[str, Any]:
    return _from_version_3(data if data["version"] == 3 else _from_version_2(data))


def _from_version_3(data: dict[str, Any]) -> dict[str, Any]:
    """Give each submission, and each place in a final, to the people that its entrant last had."""
    entrants = msgspec.convert(data.get("entries", []), list[Entrant])
    people = msgspec.convert(data.get("people", []), list[Person])
    first_keys = {key: person.key for person in people for key in person.keys}
    for entrant in entrants:
        own = [first_keys.get(key, key) for key in entrant.listing.people]
        place = without_login(entrant.listing.place)
        entrant.listing = replace(entrant.listing, people=own, place=place)
        for submission in entrant.submissions:
            submission.id = f"{entrant.name}#{submission.number}"
            submission.people = entrant.people
            submission.place = "" if submission.receipt else entrant.listing.place
    graded = {entrant.name: entrant.people for entrant in entrants}
    finals = msgspec.convert(data.get("finals", []), list[dict[str, Any]])
    for final in finals:
        roster = msgspec.convert(final.get("roster"), dict[str, Any])
        final["people"] = {name: graded.get(name, []) for name in roster}
    return data | {"entries": msgspec.to_builtins(entrants), "finals": finals}


def _from_version_2(data: dict[str, Any]) -> dict[str, Any]:
    """Convert version 1 or 2 to version 3."""
    old = msgspec.convert(data, _OldLeague)
    # The rosters of finals that were set aside were not kept, so none of those is played again.
    finals = [
        {"number": number, "roster": {}, "games": 0, "published": True}
        for number in range(1, old.finals + 1)
    ]
    if old.in_final:
        roster = {
            each.name: {"version": each.playing, "limits": _limits(each.played_under)}
            for each in old.entries
            if each.playing and not each.retired
        }
        games = whole_rounds(old.terms.final_games, old.rules.players)
        finals[-1:] = [{"number": old.finals, "roster": roster, "games": games}]
    limits = (_limits(each.played_under) for each in old.entries if not each.retired)
    terms = {
        "games": old.terms.games,
        "final_games": old.terms.final_games,
        "deadline": old.terms.deadline,
        "limits": next((each.for_all() for each in limits if each), None),
    }
    new = {
        "seed": old.seed,
        "rules": old.rules,
        "title": old.terms.title,
        "terms": terms,
        "phase": "final" if old.in_final else "open",
        "entries": [_entrant(each, old) for each in old.entries],
        "turned_away": {each.name: each.problem for each in old.name_clashes if each.problem},
        "finals": finals,
        "final": old.finals if old.in_final else None,
        "replays": old.replays,
        "news": old.changes,
    }
    return dict(msgspec.json.decode(msgspec.json.encode(new)))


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
