"""Give each entrant the submissions of its present people, and no others.

A submission belongs for good to everyone who was in the team when it was received. So joining,
leaving, merging and splitting need no cases of their own. Each entrant has its own copy to check
and build, since its limits are its own.
"""

from bisect import insort
from collections.abc import Iterable
from itertools import filterfalse
from operator import attrgetter

from msgspec.structs import replace

from arena.league.core import submissions
from arena.league.core.contest import Contest
from arena.league.core.entrants import Entrant, State, Submission, Version
from arena.league.core.events import Arrival
from arena.store.records import BotRecord


def share_work(contest: Contest, holders: Iterable[Entrant]) -> list[Entrant]:
    """Copy each submission to its owners' present entrants. Return every entrant involved."""
    entrant_of = contest.entrants_by_person()
    touched = {}
    for holder in holders:
        touched[holder.key] = holder
        for submission in holder.held:
            for person in submission.people:
                heir = entrant_of.get(person, holder)
                if heir is not holder and all(each.id != submission.id for each in heir.held):
                    _inherit(heir, holder, submission)
                    touched[heir.key] = heir
    for entrant in touched.values():
        _sort_out(entrant)
        for submission in entrant.submissions:
            ends = map(contest.record.terms.extensions.get, submission.people)
            submission.excused = any(end and submission.received < end for end in ends)
    return list(touched.values())


def _unchecked(submission: Submission, version: Version | None) -> Submission:
    """Return a copy that will be checked afresh, unless it has no files to check."""
    state = State.RECEIVED if version and version.bot else submission.state
    return replace(submission, state=state, provisional=False, building=False, retry_at=None)


def _moved(bot: BotRecord, holder: Entrant, heir: Entrant) -> BotRecord:
    folder = bot.dir.replace(holder.folder, heir.folder, 1)
    partner = bot.partner and _moved(bot.partner, holder, heir)
    return replace(bot, name=heir.name, dir=folder, partner=partner)


def _inherit(heir: Entrant, holder: Entrant, submission: Submission) -> None:
    if version := holder.version(submission.version):
        bot = version.bot and _moved(version.bot, holder, heir)
        version = replace(version, bot=bot, home=version.home or holder.folder, built=False)
    copy = _unchecked(submission, version)
    copy.inherited = True
    copy.number = len(heir.held) + 1
    copy.size = 0
    submissions.note_version(heir, Arrival(copy, version))
    heir.former.append(copy)


def _sort_out(entrant: Entrant) -> None:
    people = set(entrant.people)

    def is_theirs(submission: Submission) -> bool:
        return not submission.people or not people.isdisjoint(submission.people)

    leaving = list(filterfalse(is_theirs, entrant.submissions))
    coming = list(filter(is_theirs, entrant.former))
    entrant.submissions = list(filter(is_theirs, entrant.submissions))
    entrant.former = list(filterfalse(is_theirs, entrant.former))
    entrant.former += [_unchecked(each, entrant.version(each.version)) for each in leaving]
    for submission in coming:
        insort(entrant.submissions, submission, key=attrgetter("received"))
