"""The state machine of a contest, with the questions that can be asked of it.

    OPEN -> CHECKING_LAST -> FINAL -> CLOSED

It goes back to OPEN when the deadline moves later, and to CHECKING_LAST when the organiser admits a
late submission. It has no clock: each event comes with the time.
"""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from arena.league.core import submissions
from arena.league.core.entrants import Entrant, Person, State, Submission, Version
from arena.league.core.events import Check, ConfigLoaded, Installed
from arena.league.core.matches import LeagueMatch, matches_of, yardstick_match
from arena.league.core.news import News, NewsKind
from arena.league.core.pairings import is_sampled
from arena.league.core.record import ContestPhase, Final, Finalist, LeagueRecord
from referee.formats.problems import Problem
from referee.match.rounds import whole_rounds

_BLOCKED_MATCH_PAUSE = timedelta(minutes=5)


class Waiting(Enum):
    """What can keep a final from beginning."""

    TO_STORE = auto()  # something that came on time
    TO_READ = auto()  # a source on this machine, once more after the deadline
    TO_CHECK = auto()
    FOR_YARDSTICK = auto()  # which is broken or late


class Hold(NamedTuple):
    entrant: Entrant
    waiting: Waiting
    fault: Problem | None = None  # of this machine, if that is why


class BlockedMatch(NamedTuple):
    bot: str  # which could not be started
    reason: str
    since: datetime


class Contest:
    """A league's record, with what is known only while it runs."""

    def __init__(self, record: LeagueRecord) -> None:
        self.record = record
        self.rules = record.rules.rules()
        self.entrants = {entrant.key: entrant for entrant in record.entrants}
        self.now = self.started = datetime.min.replace(tzinfo=UTC)
        self.revision = 0  # rises with each change that must be saved or acted on
        self.config: ConfigLoaded | None = None  # the last, which a final may not be following
        self.has_caught_up = False
        self.games: dict[str, int] = {}  # by log
        self.blocked_matches: dict[str, BlockedMatch] = {}  # by log
        self.arriving: list[tuple[str, datetime]] = []  # keys, with the times of receipt

    @property
    def phase(self) -> ContestPhase:
        return self.record.phase

    @property
    def final(self) -> Final | None:
        """Return the final that is being played, or that has closed the contest."""
        return next((each for each in self.record.finals if each.number == self.record.final), None)

    @property
    def active(self) -> list[Entrant]:
        return [entrant for entrant in self.record.entrants if not entrant.retired]

    @property
    def players(self) -> list[Entrant]:
        return [entrant for entrant in self.active if not entrant.listing.yardstick]

    @property
    def yardstick(self) -> Entrant | None:
        return next((entrant for entrant in self.active if entrant.listing.yardstick), None)

    def entrants_by_person(self) -> dict[str, Entrant]:
        return {person: entrant for entrant in self.active for person in entrant.people}

    def current_and_retired(self) -> list[Entrant]:
        """List the entrants, but for those whose people have gone on to others."""
        placed = self.entrants_by_person().keys()
        return [e for e in self.record.entrants if not e.retired or placed.isdisjoint(e.people)]

    def is_finalist(self, entrant: Entrant) -> bool:
        return bool(self.final and entrant.name in self.final.roster)

    def known_people(self) -> list[Person]:
        """List the people on the record, and one for each entrant that has none."""
        keys = {key for person in self.record.people for key in person.keys}
        alone = (e for e in self.record.entrants if e.people == [e.key] and e.key not in keys)
        return [*self.record.people, *(Person([e.key], e.listing.name) for e in alone)]

    @property
    def is_past_deadline(self) -> bool:
        """Return whether the deadline has passed, and every extension."""
        deadline = self.record.terms.last_deadline
        return deadline is not None and self.now >= deadline

    def is_listed(self, entrant: Entrant) -> bool:
        return not self.config or entrant.key in self.config.keys

    def wanted_checks(self) -> list[Check]:
        """List the checks that are under way or may begin, the longest waiting first."""
        if self.final or not self.config:
            return []
        waiting = [
            (pending.received, each.key) for each in self.active if (pending := each.pending)
        ]
        checks = (submissions.next_check(self.entrants[key]) for _, key in sorted(waiting))
        return [check for check in checks if check]

    def next_check(self, busy: Collection[str] = ()) -> Check | None:
        """Return the check to begin next, for an entrant that is not `busy` with one."""
        return next((check for check in self.wanted_checks() if check.key not in busy), None)

    def wanted_installs(self) -> Installed:
        """Return the packages and tools whose arrival would have an entry checked again."""
        asking = [] if self.final else [s for each in self.active for s in each.candidates]
        packages = {package for each in asking for package in each.packages}
        return Installed(packages, {each.tool for each in asking if each.tool})

    def spare_builds(self, entrant: Entrant) -> list[Version]:
        """List the built versions that neither play, nor may soon, nor have played a final."""
        built = [version for version in entrant.versions if version.built]
        if len(built) < 2 and entrant.playing:
            return []
        needed = {each.version for each in entrant.candidates if each.state is not State.FAILED}
        rosters = (final.roster for final in self.record.finals)
        needed |= {roster[entrant.name].version for roster in rosters if entrant.name in roster}
        return [version for version in built if version.id not in needed]

    def unread(self, since: datetime | None = None) -> list[Entrant]:
        """List the entrants whose sources have not been read since a time, or a past deadline."""

        def is_unread(entrant: Entrant) -> bool:
            if not (read_at := entrant.read_at) or (since and read_at < since):
                return True
            return entrant.is_past_deadline(self.now) and not entrant.is_past_deadline(read_at)

        return [each for each in self.active if each.listing.address and is_unread(each)]

    def holds(self) -> Iterator[Hold]:
        """Yield all that keeps the final from beginning, once the deadline has passed."""
        for key, received in self.arriving:
            if not self.entrants[key].is_past_deadline(received):
                yield Hold(self.entrants[key], Waiting.TO_STORE)
        for entrant in self.unread():
            if not entrant.listing.remote:
                yield Hold(entrant, Waiting.TO_READ, entrant.host_fault)
        for entrant in self.active:
            if pending := entrant.pending:
                yield Hold(entrant, Waiting.TO_CHECK, pending.blocker)
        yardstick = self.yardstick
        if yardstick and yardstick.read_at and not (yardstick.pending or yardstick.playing):
            yield Hold(yardstick, Waiting.FOR_YARDSTICK)

    def open_matches(self) -> list[LeagueMatch]:
        versions = {each.name: playing for each in self.players if (playing := each.playing)}
        return matches_of(versions, self.rules.sides, self.record.terms.rivals, self.record.seed)

    def final_matches(self, final: Final) -> list[LeagueMatch]:
        """List the matches of a final, without those of any entrant that has been withdrawn."""
        versions = {name: each.version for name, each in final.roster.items()}
        whole = matches_of(versions, self.rules.sides, final.rivals, self.record.seed, final.number)
        gone = final.roster.keys() - self._still_in(final)
        return [match for match in whole if gone.isdisjoint(match.bots)] if gone else whole

    def yardstick_matches(self, final: Final) -> list[LeagueMatch]:
        names = self._still_in(final) if final.yardstick else ()
        return [yardstick_match(final, name, self.rules.sides) for name in names]

    def all_final_matches(self, final: Final) -> list[LeagueMatch]:
        return [*self.final_matches(final), *self.yardstick_matches(final)]

    def _still_in(self, final: Final) -> dict[str, Finalist]:
        names = {entrant.name for entrant in self.active}
        return {name: finalist for name, finalist in final.roster.items() if name in names}

    @property
    def match_games(self) -> int:
        """Return the games that each match is to have, in the final if there is one."""
        if final := self.final:
            return final.games
        return whole_rounds(self.record.terms.games, self.rules.players)

    def unfinished_matches(self) -> Iterator[LeagueMatch]:
        """Yield the matches that lack games, in the final if there is one."""
        final = self.final
        wanted = self.match_games
        matches = self.final_matches(final) if final else self.open_matches()
        yield from (match for match in matches if self.games.get(match.log, 0) < wanted)
        matches = self.yardstick_matches(final) if final else []
        yield from (match for match in matches if self.games.get(match.log, 0) < wanted)

    def with_new_limits(self) -> list[Entrant]:
        """List the entrants whose games in the open table were played under other limits."""
        open_table = self.active if self.phase is ContestPhase.OPEN else []
        return [each for each in open_table if each.played_under != each.listing.limits]

    def wanted_matches(self, skip_pending: bool = False) -> list[LeagueMatch]:
        """List the matches to play now.

        With `skip_pending`, leave out any bot that may soon be replaced.
        """
        if self.phase not in (ContestPhase.OPEN, ContestPhase.FINAL):
            return []
        paused = (
            set() if self.final else {each.name for each in self._paused_entrants(skip_pending)}
        )
        if skip_pending and paused and is_sampled(len(self.players), self.record.terms.rivals):
            return []  # since whom each meets depends on who else plays
        playable = (m for m in self.unfinished_matches() if m.log not in self.blocked_matches)
        return [match for match in playable if paused.isdisjoint(match.bots)]

    def _paused_entrants(self, skip_pending: bool) -> Iterator[Entrant]:
        yield from self.with_new_limits()
        for entrant in self.active:
            if (counting := entrant.counting) and counting.state is not State.PASSED:
                yield entrant
        if skip_pending:
            yield from (self.entrants[check.key] for check in self.wanted_checks())
            yield from (each for each in self.unread(self.started) if not each.host_fault)

    def announce(
        self, kind: NewsKind, entrant: Entrant | None = None, submission: Submission | None = None
    ) -> News:
        news = News(self.now.replace(microsecond=0), kind, entrant.name if entrant else "")
        if entrant and submission:
            news.number = entrant.number_of(submission.version)
            news.origin = submission.origin
        self.record.news.append(news)
        return news

    def begin_final(self) -> None:
        """Fix the roster and the terms. The same ones give the same final, and others new cards."""
        record = self.record
        games = whole_rounds(record.terms.final_games, self.rules.players)
        roster = {
            entrant.name: Finalist(playing, entrant.listing.limits)
            for entrant in self.players
            if (playing := entrant.playing)
        }

        def rivals_among(finalists: Collection[str]) -> int | None:
            return record.terms.rivals if is_sampled(len(finalists), record.terms.rivals) else None

        def is_same(final: Final) -> bool:
            has_same_terms = (final.games, final.rivals) == (games, rivals_among(final.roster))
            return has_same_terms and self._still_in(final) == roster

        if not (final := next(filter(is_same, record.finals), None)):
            final = Final(len(record.finals) + 1, roster, games, rivals=rivals_among(roster))
            record.finals.append(final)
        final.people |= {each.name: each.people for each in self.players if each.name in roster}
        final.yardstick = None
        if (yardstick := self.yardstick) and yardstick.playing:
            final.yardstick = yardstick.name, Finalist(yardstick.playing, yardstick.listing.limits)
        record.phase = ContestPhase.FINAL
        record.final = final.number

    def close(self) -> None:
        assert self.final
        self.record.phase = ContestPhase.CLOSED
        self.final.published = True

    def reopen(self) -> None:
        """Set aside any final. The contest goes on from OPEN as far as its deadline lets it."""
        self.record.phase = ContestPhase.OPEN
        self.record.final = None

    def retry_what_is_due(self) -> None:
        for entrant in self.active:
            for submission in entrant.submissions:
                if submission.retry_at and submission.retry_at <= self.now:
                    submissions.check_again(entrant, submission)
                    self.revision += 1
        for log, blocked in list(self.blocked_matches.items()):
            if self.now >= blocked.since + _BLOCKED_MATCH_PAUSE:
                del self.blocked_matches[log]
                self.revision += 1
