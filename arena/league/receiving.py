"""The first half of intake: an entry or an upload is copied in, and becomes a submission.

Nothing is run here, and nothing waits for a check. So what was on time is kept as it was then.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

import trio
from msgspec import structs

from arena.check import unusable
from arena.config import Entry, Kind
from arena.entries import (
    Setback,
    Unusable,
    assigning_blame,
    bot_in_copy,
    changed_at,
    contents_of,
    copy_in,
    fingerprint_of,
    outdate_built_files,
)
from arena.league.folder import LeagueFolder, remove
from arena.league.judging import record_of
from arena.league.record import Entrant, Submission, Version
from arena.league.uploads import Upload


@dataclass(frozen=True)
class Sighting:
    """An entry of the config, as a look has found it."""

    entry: Entry
    fingerprint: str  # empty if the look met with a setback
    time: datetime  # at which the look began


def _copy(league: LeagueFolder, entrant: Entrant, entry: Entry, submission: Submission) -> Version:
    """Keep an unbuilt copy of the entry, and fill in the submission from it."""
    remove(draft := league.scratch / f"entry-{entrant.folder}")
    try:
        copy = copy_in(entry, draft, league.private)
        known, kept = entrant.version(copy.version), league.unbuilt_copy_of(entrant, copy.version)
        with assigning_blame():
            outdate_built_files(bot := bot_in_copy(entry, draft))
            submission.bot = league.record_of(bot, draft, league.copy_of(entrant, copy.version))
            contents = contents_of(entry, bot)
            if not (known and known.bot) and not kept.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                draft.rename(kept)
    finally:
        remove(draft)
    submission.version, submission.submodules = copy.version, copy.submodules
    if revision := copy.revision:
        submission.branch, submission.commit = revision.branch, revision.commit
        submission.doubt = revision.doubt
    members = [member.name for member in entry.members]
    return Version(copy.version, submission.received, contents=contents, members=members)


def _copy_sighted(
    league: LeagueFolder, entrant: Entrant, sighting: Sighting, submission: Submission
) -> Version:
    last = entrant.submission_of(entrant.playing)
    entry = replace(sighting.entry, name=entrant.name, last_branch=last.branch if last else None)
    version = _copy(league, entrant, entry, submission)
    changed = changed_at(entry)
    if not sighting.fingerprint:
        changed = changed or datetime.now(UTC).timestamp()
    elif fingerprint_of(sighting.entry) != sighting.fingerprint:
        raise Setback("it changed while it was being copied", passing=True)
    if changed is not None:
        version.time = submission.received = datetime.fromtimestamp(changed, UTC)
    return version


def _note_version(entrant: Entrant, version: Version) -> None:
    if known := entrant.version(version.id):
        known.contents, known.members = version.contents, version.members
    else:
        entrant.versions.append(version)


async def receive_entry(
    league: LeagueFolder, entrant: Entrant, sighting: Sighting
) -> Submission | None:
    """Take in an entry of the config. Gives its submission, unless that is nothing new."""
    submission = Submission(sighting.time)
    last = next((each for each in reversed(entrant.submissions) if not each.receipt), None)
    try:
        version = await trio.to_thread.run_sync(
            _copy_sighted, league, entrant, sighting, submission
        )
        _note_version(entrant, version)
        is_new = not last or last.version != version.id
    except Unusable as error:
        submission = Submission(sighting.time, problem=record_of(unusable(error)))
        seen_before = sighting.fingerprint in ("", entrant.fingerprint)
        is_new = not (last and last.problem == submission.problem and seen_before)
    entrant.fingerprint = sighting.fingerprint
    if last and not is_new:
        last.bot, last.doubt = submission.bot, submission.doubt
        if league.record.is_late(submission.received) == last.late:
            last.branch, last.commit = submission.branch, submission.commit
        return None
    if last:  # a change in the config may bring older files, but is no earlier for that
        submission.received = max(submission.received, last.received)
    entrant.submissions.append(submission)
    return submission


async def receive_upload(league: LeagueFolder, entrant: Entrant, upload: Upload) -> Submission:
    submission = Submission(upload.received, receipt=upload.receipt)
    if upload.file:
        submission.file, entry = upload.file.name, Entry(Kind.FILE, str(upload.file), entrant.name)
        try:
            version = await trio.to_thread.run_sync(_copy, league, entrant, entry, submission)
            _note_version(entrant, version)
        except Unusable as error:
            submission.problem = record_of(unusable(error))
    elif earlier := entrant.submission_of(upload.version):
        submission = structs.replace(
            earlier,
            received=upload.received,
            receipt=upload.receipt,
            file="",
            checked_under=None,
            problem=None,
        )
    entrant.submissions.append(submission)
    return submission
