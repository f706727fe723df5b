"""Apply each event to a league. Nothing else changes one."""

from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter
from typing import assert_never

from arena.errors import BadInput
from arena.league.core import enrolment, events, ownership, submissions
from arena.league.core.contest import BlockedMatch, Contest
from arena.league.core.entrants import Entrant, State, Submission
from arena.league.core.events import Arrival, Check
from arena.league.core.news import News, NewsKind
from arena.league.core.record import ContestPhase
from referee.formats.problems import ProblemKind

# These are saved along with the next change that matters.
_FREQUENT = (
    events.TimePassed,
    events.SourcesUnchanged,
    events.GamesCounted,
    events.ArrivalBegan,
    events.ArrivalEnded,
)


class League(Contest):
    """A contest that takes events."""

    def apply(self, event: events.Event, now: datetime) -> list[News]:
        """Change the league by one event, and return the news.

        Raises `BadInput`, and changes nothing, if the organiser asks for what cannot be done.
        """
        self.now = now
        told = len(self.record.news)
        phase = self.phase
        for entrant in self._handle(event) or ():
            self._reconcile(entrant)
        self._advance()
        if not isinstance(event, _FREQUENT) or self.phase is not phase:
            self.revision += 1
        return self.record.news[told:]

    def _handle(self, event: events.Event) -> Iterable[Entrant] | None:
        """Apply an event, and return the entrants whose submissions it may have affected."""
        match event:
            case events.Started():
                return self._start()
            case events.CaughtUp():
                self.has_caught_up = True
            case events.TimePassed():
                self.retry_what_is_due()
            case events.ConfigLoaded():
                return self._load(event)
            case events.ArrivalBegan(key, received):
                self.arriving.append((key, received))
            case events.ArrivalEnded(key, received):
                self.arriving.remove((key, received))
            case events.Uploaded(key, arrival):
                self._receive(self.entrants[key], arrival)
                return self._share(self.entrants[key])
            case events.SourcesUnchanged(addresses, time):
                for key, address in addresses.items():
                    self._note_reading(self.entrants[key], address, time)
            case events.SourceRead():
                return self._take_in(event)
            case events.SourceBlocked(key, problem):
                self.entrants[key].source_problem = problem
            case events.CheckBegan(check, building):
                if submission := self._submission_if_wanted(check):
                    submissions.begin_check(submission, building)
            case events.CheckEnded():
                return self._end_check(event)
            case events.CheckBlocked(check, problem):
                if submission := self._submission_if_wanted(check):
                    submissions.block(submission, problem, self.now)
            case events.Installed():
                return self._check_those_that_lacked(event)
            case events.BuildsDropped(key, versions):
                for version in self.spare_builds(self.entrants[key]):
                    if version.id in versions:
                        submissions.drop_build(self.entrants[key], version)
            case events.GamesCounted(games):
                self.games |= games
            case events.MatchBlocked(log, bot, reason):
                self.blocked_matches[log] = BlockedMatch(bot, reason, self.now)
            case events.ReplaysOrdered(logs):
                self._order_replays(logs)
            case events.LogsSetAside(logs, limits):
                self.games |= dict.fromkeys(logs, 0)
                for key, played_under in limits.items():
                    self.entrants[key].played_under = played_under
            case events.Retried():
                return self._retry()
            case events.Admitted(key, commit):
                return self._admit(self.entrants[key], commit)
            case events.Withdrawn(key):
                return self._withdraw(self.entrants[key])
            case events.Renamed():
                enrolment.rename(self, event)
            case events.AliasChosen(key, alias):
                enrolment.choose_alias(self, self.entrants[key], alias)
            case _:
                assert_never(event)
        return None

    def _advance(self) -> None:
        """Take the contest through as many states as it can go."""
        record = self.record
        if not self.final:
            record.phase = (
                ContestPhase.CHECKING_LAST if self.is_past_deadline else ContestPhase.OPEN
            )
        if (
            record.phase is ContestPhase.CHECKING_LAST
            and self.has_caught_up
            and not any(self.holds())
        ):
            self.begin_final()
            self.announce(NewsKind.FINAL_BEGAN)
        if record.phase is ContestPhase.FINAL and not any(self.unfinished_matches()):
            self.close()
            self.announce(NewsKind.CLOSED)

    def _reconcile(self, entrant: Entrant) -> None:
        """Cancel any check that is no longer wanted, and announce a change in what plays."""
        submissions.give_up_checks(entrant, but=entrant.pending)
        if entrant.retired or entrant.playing == entrant.announced:
            return
        if counting := entrant.counting:
            kind = NewsKind.UPDATED if entrant.announced else NewsKind.JOINED
            self.announce(kind, entrant, counting)
        elif entrant.pending:
            return
        else:
            news = self.announce(NewsKind.UNFIT, entrant, entrant.submission_of(entrant.announced))
            news.number = entrant.number_of(entrant.announced)
        entrant.announced = entrant.playing

    def _start(self) -> list[Entrant]:
        self.started = self.now
        for entrant in self.record.entrants:
            submissions.give_up_checks(entrant)
        return self.record.entrants

    def _load(self, config: events.ConfigLoaded) -> list[Entrant]:
        had_final = bool(self.final)
        enrolment.load(self, config)
        if had_final and not self.final:
            self._check_those_that_lacked(self.wanted_installs())  # which may have come meanwhile
        return self.record.entrants

    # What is handed in

    def _receive(self, entrant: Entrant, arrival: Arrival) -> None:
        submission = arrival.submission
        if self.final and not (entrant.retired or entrant.is_past_deadline(submission.received)):
            # The config may bring older files, but they are too late for a roster that is fixed.
            assert entrant.listing.deadline
            submission.received = max(self.now, entrant.listing.deadline)
        submissions.receive(entrant, arrival)
        if entrant.is_late(submission):
            self.announce(NewsKind.LATE, entrant, submission)
        elif problem := submission.problem:
            is_missing = problem.kind is ProblemKind.MISSING
            self.announce(NewsKind.MISSING if is_missing else NewsKind.BROKEN, entrant, submission)

    def _share(self, entrant: Entrant) -> list[Entrant]:
        """Pass on what has just come, in case its people have changed teams meanwhile."""
        return [entrant] if self.final else ownership.share_work(self, [entrant])

    def _note_reading(self, entrant: Entrant, address: str, time: datetime) -> None:
        if entrant.listing.address != address:
            return
        before = entrant.read_at
        entrant.read_at = time
        crossed = before and entrant.is_past_deadline(before) != entrant.is_past_deadline(time)
        if not before or before < self.started or crossed:
            self.revision += 1

    def _take_in(self, read: events.SourceRead) -> list[Entrant]:
        entrant = self.entrants[read.key]
        if entrant.listing.address != read.address:  # the config has changed meanwhile
            return []
        entrant.source_problem = None
        for arrival in read.arrivals:
            self._take_in_change(entrant, arrival)
        entrant.fingerprint = read.fingerprint
        entrant.read_at = read.time
        return self._share(entrant)

    def _take_in_change(self, entrant: Entrant, arrival: Arrival) -> None:
        new = arrival.submission
        copied = (each for each in entrant.submissions if not each.receipt)
        own = (each for each in copied if not each.inherited or each.place == entrant.listing.place)
        last = max(own, key=attrgetter("received", "number"), default=None)
        # It is no earlier than what it replaces, nor than the last look that found something else.
        earlier = entrant.read_at, last.received if last else None
        new.received = max([new.received, *filter(None, earlier)])
        if last and last.version == new.version and (new.version or last.problem == new.problem):
            submissions.note_version(entrant, arrival)
            last.warning = new.warning
            if entrant.is_past_deadline(new.received) == entrant.is_past_deadline(last.received):
                last.branch = new.branch
                last.commit = new.commit
        elif new.problem and (self.final or entrant.is_past_deadline(new.received)):
            entrant.source_problem = new.problem  # there is nothing that could be admitted
        else:
            self._receive(entrant, arrival)

    # Checks

    def _submission_if_wanted(self, check: Check) -> Submission | None:
        """Return a check's submission, unless the check is no longer wanted."""
        entrant = self.entrants[check.key]
        is_wanted = not self.final and submissions.next_check(entrant) == check
        return entrant.pending if is_wanted else None

    def _end_check(self, result: events.CheckEnded) -> list[Entrant]:
        if not (submission := self._submission_if_wanted(result.check)):
            return []
        entrant = self.entrants[result.check.key]
        before = submission.problem
        is_same = entrant.playing == submission.version and not submission.provisional
        submissions.end_check(entrant, submission, result)
        if result.problem and not (before and before.cause == result.problem.cause):
            self.announce(NewsKind.BROKEN, entrant, submission)
        elif is_same and not result.problem:
            self.announce(NewsKind.KEPT, entrant, submission)
        return [entrant]

    def _check_those_that_lacked(self, installed: events.Installed) -> list[Entrant]:
        entrants = [] if self.final else self.active
        for entrant in entrants:
            for submission in entrant.candidates:
                has_package = not installed.packages.isdisjoint(submission.packages)
                if has_package or submission.tool in installed.tools:
                    submissions.check_again(entrant, submission)
                    submission.packages = []
                    submission.tool = ""
        return entrants

    def _order_replays(self, logs: dict[str, list[str]]) -> None:
        replays = self.record.replays
        for log in {log for own in logs.values() for log in own}:
            replays[log] = replays.get(log, 0) + 1
        for key, own in logs.items():
            self.announce(NewsKind.REPLAYED, self.entrants[key]).number = len(own)

    # The organiser's word

    def _retry(self) -> list[Entrant]:
        entrants = [] if self.final else self.active
        for entrant in entrants:
            for submission in entrant.candidates[:1]:
                if submission.state is State.FAILED:
                    submissions.check_again(entrant, submission)
                    entrant.fingerprint = entrant.fingerprint if submission.version else ""
        return entrants

    def _admit(self, entrant: Entrant, commit: Arrival | None) -> list[Entrant]:
        if entrant.retired and not self.is_listed(entrant):
            raise BadInput(f"{entrant.listing.name} is retired. Put it back in the config first")
        if not entrant.is_past_deadline(self.now):
            raise BadInput("the deadline has not passed, so nothing is late")
        if entrant.retired and self.is_finalist(entrant):
            return self._redo_final()
        if commit and entrant.playing == commit.submission.version:
            return []
        if commit:
            commit.submission.received = self.now
            submissions.receive(entrant, commit)
        last = entrant.submissions[-1] if entrant.submissions else None
        if not (last and entrant.is_past_deadline(last.received)):
            raise BadInput(f"{entrant.listing.name} has handed in nothing after the deadline")
        if last.admitted:
            return []
        for holder in self.record.entrants:
            for each in holder.held:
                each.admitted |= each.id == last.id
        self.announce(NewsKind.ADMITTED, entrant, last)
        return self._redo_final()

    def _redo_final(self) -> list[Entrant]:
        if self.final:
            self.announce(NewsKind.FINAL_REDONE)
        self.reopen()
        enrolment.follow_config(self)
        return self.record.entrants

    def _withdraw(self, entrant: Entrant) -> list[Entrant]:
        if self.is_listed(entrant):
            remedy = "Move its files away first" if entrant.listing.matched else "Remove it there"
            raise BadInput(f"the config still enters {entrant.listing.name}. {remedy}")
        if not entrant.retired:
            enrolment.retire(self, entrant)
        return [entrant]
