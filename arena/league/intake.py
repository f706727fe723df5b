"""Takes in entries and uploads, with a task for each entrant, so that none holds up another.

A version counts only once `league.json` says that it has passed. So whatever a stop cuts short is
simply done again. So is whatever this machine or the network has failed at: a setback is never
recorded against an entry.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import trio

from arena.entries import Setback, is_installed, is_remote
from arena.errors import describe
from arena.league.folder import LeagueFolder
from arena.league.judging import Judge, next_to_judge
from arena.league.looking import Lookout, sight
from arena.league.receiving import Sighting, receive_entry, receive_upload
from arena.league.record import Change, Entrant, ProblemRecord, Submission, encode_record, now
from arena.league.uploads import Upload, not_taken_in
from referee.formats import printable

_PASSING_PAUSES = 0.3, 1.0  # seconds before a passing setback's second try, and its third
_SETBACK_SECONDS = 5, 300  # the first wait before an entrant is tried again, and the longest
_RUSH, _RUSH_SECONDS = 3, 15  # uploads in a second that make a rush, and the longest wait for it
_SLOW_SECONDS = 3  # after which a build or a check is named


@dataclass(frozen=True)
class SlowEntry:
    """An entry is taking a while, and the others go on."""

    bot: str
    activity: str  # "building" or "checking"


class Intake:
    def __init__(
        self,
        league: LeagueFolder,
        tell: Callable[[Change | SlowEntry], None],
        changed: Callable[[], None],
        cores: trio.CapacityLimiter,
    ) -> None:
        """`changed` is called whenever the table, or who is `busy`, may be different."""
        self.inbox: dict[str, list[Upload]] = defaultdict(list)  # by key, until they are unpacked
        self.activity: dict[str, str] = {}  # by name: "waiting", "building" or "checking"
        self.setbacks: dict[str, str] = {}  # by name
        self._league, self._record, self._tell, self._changed = league, league.record, tell, changed
        self._judge, self._lookout = Judge(league, tell, cores), Lookout(league, self._sighted)
        self._turns = trio.CapacityLimiter(cores.total_tokens)
        self._unpacking = trio.CapacityLimiter(1)
        self._nursery: trio.Nursery | None = None
        self._retrying: set[str] = set()
        self._sightings: dict[str, Sighting] = {}
        self._receiving: set[str] = set()
        self._judging: dict[str, trio.CancelScope] = {}
        self._waits: dict[str, tuple[float, float]] = {}  # after a setback: how long, and till when
        self._known: set[str] = set()  # the keys of those whose uploads have been looked for
        self._arrivals: deque[float] = deque(maxlen=_RUSH)  # of the last uploads
        self._saved = b""
        self._looked_after_deadline = False

    @property
    def busy(self) -> set[str]:
        """The keys of the entrants that are being looked at, unpacked or judged."""
        return {*self._lookout.asking, *self._receiving, *self._judging}

    @property
    def is_settled(self) -> bool:
        """Whether the deadline has passed, and all that came before it has been judged."""
        league = self._league
        entrants = [each for each in self._record.entrants if not each.retired]
        unread = (league.entries.get(e.key) for e in entrants if e.name in self.setbacks)
        return self._looked_after_deadline and not (
            self._receiving
            or any(self.inbox[each.key] for each in entrants)
            or any(entry and not is_remote(entry) for entry in unread)
            or any(next_to_judge(each, league.limits_of(each)) for each in entrants)
        )

    async def look(
        self, nursery: trio.Nursery, retry: bool = False, wait_until_stable: bool = False
    ) -> None:
        """Start a task in the nursery for each entrant that has something to be done.

        To `wait_until_stable` is to leave what may be half written. `retry` checks broken entries
        again.
        """
        self._nursery, past = nursery, self._record.is_late(now())
        self.enrol()
        self._retrying |= {each.key for each in self._record.entrants if retry and each.problem}
        keys = [
            key for key in self._league.entries if key not in self._receiving and self._is_due(key)
        ]
        is_last = past and not self._looked_after_deadline
        await self._lookout.look(nursery, keys, wait_until_stable and not is_last)
        self._looked_after_deadline = past
        for entrant in self._record.entrants:
            self._attend(entrant)
        if (data := encode_record(self._record)) != self._saved or is_last:
            await self._league.save()
            self._saved = data
            self._changed()

    def take(self, entrant: Entrant, upload: Upload) -> None:
        """Take in an upload that has just been stored."""
        self.inbox[entrant.key].append(upload)
        self._arrivals.append(trio.current_time())
        self._waits.pop(entrant.key, None)
        self._attend(entrant)

    def enrol(self) -> None:
        """Bring the record's entrants into line with the config."""
        league, record = self._league, self._record
        listed = {name.casefold(): name for name in league.config.entrants}
        names = {key: entry.name for key, entry in league.entries.items()} | listed
        for key in names.keys() - {entrant.key for entrant in record.entrants}:
            record.entrants.append(entrant := Entrant(names[key]))
            entrant.played_under = league.limits_of(entrant)
        record.entrants.sort(key=lambda entrant: entrant.key)
        for entrant in record.entrants:
            if entry := league.entries.get(entrant.key):
                entrant.place, entrant.matched = entry.place, bool(entry.matched_in)
            # A file that goes after the deadline is one more late change, and does not count.
            stays = entrant.matched and record.is_late(now()) and not entrant.retired
            if entrant.retired == (entrant.key in names or stays):
                entrant.retired = not entrant.retired
                self.setbacks.pop(entrant.name, None)
                self._judge.note(entrant, "retired" if entrant.retired else "returned")
            if entrant.key not in self._known:
                self._known.add(entrant.key)
                self.inbox[entrant.key] = not_taken_in(league.path, entrant)
        record.nameless = []
        for entry in league.unnamed:
            seen, cause = f"Another entry is named {entry.name}.", "Its name is taken."
            problem = ProblemRecord(seen, cause, "Rename its file or folder.")
            name = printable("/".join(Path(entry.place).parts[-2:]))
            record.nameless.append(Entrant(name, problem=problem))

    def _is_due(self, key: str) -> bool:
        return key not in self._waits or trio.current_time() >= self._waits[key][1]

    def _sighted(self, sighting: Sighting) -> None:
        entrant = self._record.entrant(sighting.entry.name)
        assert entrant
        is_new = not sighting.fingerprint or sighting.fingerprint != entrant.fingerprint
        if is_new or entrant.key in self._retrying or entrant.name in self.setbacks:
            self._sightings[entrant.key] = sighting
        self._attend(entrant)
        if is_remote(sighting.entry) and not self.busy:
            self._changed()

    def _attend(self, entrant: Entrant) -> None:
        """Start whatever an entrant needs next, unless that is under way."""
        key = entrant.key
        if not self._nursery or entrant.retired or key in self._receiving or not self._is_due(key):
            return
        if self.inbox[key] or key in self._sightings:
            self._receiving.add(key)
            self._nursery.start_soon(self._receive, entrant)
            return
        for submission in entrant.submissions:
            submission.late = self._record.is_late(submission.received)
        if key in self._judging or key in self._lookout.asking:
            return
        for last in entrant.on_time[-1:]:
            if (key in self._retrying and last.problem) or any(map(is_installed, last.packages)):
                last.checked_under = None
        self._retrying.discard(key)
        if next_to_judge(entrant, self._league.limits_of(entrant)):
            self._judging[key], self.activity[entrant.name] = trio.CancelScope(), "waiting"
            self._nursery.start_soon(self._settle, entrant)
        elif self._judge.conclude(entrant):
            self._changed()

    async def _receive(self, entrant: Entrant) -> None:
        key = entrant.key
        try:
            if sighting := self._sightings.pop(key, None):
                self._received(entrant, await self._receive_entry(entrant, sighting))
            while self.inbox[key]:
                await self._let_a_rush_pass()
                async with self._unpacking:
                    submission = await receive_upload(self._league, entrant, self.inbox[key][0])
                del self.inbox[key][0]
                self._received(entrant, submission)
            await self._league.save()
            self.setbacks.pop(entrant.name, None)
        except (Setback, OSError) as setback:
            self._set_back(entrant, setback)
        self._receiving.discard(key)
        self._attend(entrant)
        self._changed()

    async def _let_a_rush_pass(self) -> None:
        """Leave the machine to those who wait to hear that their upload has been received."""
        with trio.move_on_after(_RUSH_SECONDS):
            while len(self._arrivals) == _RUSH and trio.current_time() < self._arrivals[0] + 1:
                await trio.sleep_until(self._arrivals[0] + 1)

    async def _receive_entry(self, entrant: Entrant, sighting: Sighting) -> Submission | None:
        for pause in _PASSING_PAUSES:
            try:
                return await receive_entry(self._league, entrant, sighting)
            except Setback as setback:
                if not setback.passing:
                    raise
            await trio.sleep(pause)
            (sighting,) = await trio.to_thread.run_sync(sight, [sighting.entry])
        return await receive_entry(self._league, entrant, sighting)

    def _received(self, entrant: Entrant, submission: Submission | None) -> None:
        if not submission:
            return
        submission.late = self._record.is_late(submission.received)
        if submission.late or submission.problem:
            self._judge.note(entrant, "late" if submission.late else "broken", submission)
        elif scope := self._judging.get(entrant.key):
            scope.cancel()  # the newer one goes first

    async def _settle(self, entrant: Entrant) -> None:
        """Judge an entrant's next submission, when its turn comes."""
        try:
            with self._judging[entrant.key]:
                async with self._turns, trio.open_nursery() as nursery:
                    nursery.start_soon(self._name_if_slow, entrant)
                    if submission := next_to_judge(entrant, self._league.limits_of(entrant)):
                        doing = partial(self.activity.__setitem__, entrant.name)
                        await self._judge.judge(entrant, submission, doing)
                    nursery.cancel_scope.cancel()
            self.setbacks.pop(entrant.name, None)
            self._waits.pop(entrant.key, None)
        except* (Setback, OSError) as setbacks:
            self._set_back(entrant, setbacks.exceptions[0])
        del self._judging[entrant.key], self.activity[entrant.name]
        self._attend(entrant)
        self._changed()

    async def _name_if_slow(self, entrant: Entrant) -> None:
        named = "waiting"
        while True:
            await trio.sleep(_SLOW_SECONDS)
            if named != (named := self.activity[entrant.name]):
                self._tell(SlowEntry(entrant.name, named))
                self._changed()

    def _set_back(self, entrant: Entrant, setback: BaseException) -> None:
        first, longest = _SETBACK_SECONDS
        wait = (
            min(2 * self._waits[entrant.key][0], longest) if entrant.key in self._waits else first
        )
        self._waits[entrant.key] = wait, trio.current_time() + wait
        self.setbacks[entrant.name] = describe(setback)
