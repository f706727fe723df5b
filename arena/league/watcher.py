"""Watch the entries that a config names, and take in those that have changed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

import trio

from arena.config.entry import Entry
from arena.entries.failures import HostError, InvalidEntry, classify_os_errors, problem_of
from arena.entries.sources import Source, source_of
from arena.league.core import events
from arena.league.core.entrants import Entrant, Submission
from arena.league.core.events import Arrival
from arena.league.core.submissions import pause_after
from arena.league.entry_store import EntryStore
from arena.league.owner import StateOwner, now
from referee.formats.problems import Blame

_REMOTE_PAUSE = timedelta(seconds=30)  # between looks at a repository on another machine
_LAST_POLL = timedelta(seconds=3)  # before a deadline
_TRANSIENT_PAUSES = 0.3, 1.0  # seconds before the second try after a transient fault, and the third


@dataclass(frozen=True)
class _Watched:
    """An entrant's entry, as the config has it."""

    entrant: Entrant
    entry: Entry
    address: str

    def source(self) -> Source:
        counting = self.entrant.counting
        return source_of(self.entry, counting.branch if counting else None)


def _fingerprint(source: Source) -> str:
    """Return a source's fingerprint, even if the entry's own fault makes it unreadable."""
    try:
        return source.fingerprint()
    except InvalidEntry as error:
        return f"invalid: {error}"


def _needs_last_poll(entrant: Entrant) -> bool:
    """Return whether an entrant's deadline has passed, and its source has not been read since."""
    is_read = entrant.read_at and entrant.is_past_deadline(entrant.read_at)
    return entrant.is_past_deadline(now()) and not is_read


def _scan(sources: Iterable[Source]) -> list[str | None]:
    """Return each source's fingerprint, or None where this machine has failed."""
    found: list[str | None] = []
    for source in sources:
        try:
            found.append(_fingerprint(source))
        except HostError:
            found.append(None)
    return found


class EntryWatcher:
    def __init__(self, owner: StateOwner, entry_store: EntryStore, watching: bool) -> None:
        """Watch the league's sources.

        Unless `watching`, each is read once, and again after the deadline.
        """
        self.entries: dict[str, Entry] = {}  # by key
        self._owner = owner
        self._league = owner.league
        self._entry_store = entry_store
        self._watching = watching
        self._reading: set[str] = set()  # keys
        self._last_seen: dict[str, str | None] = {}  # fingerprints, by key
        self._faults: dict[str, int] = {}  # in a row, by key
        self._next_poll: dict[str, datetime] = {}  # by key, after a fault or a look at a remote

    @property
    def is_idle(self) -> bool:
        return not self._reading and not self._due()

    def is_reading(self, entrant: Entrant) -> bool:
        return entrant.key in self._reading

    def _due(self) -> list[_Watched]:
        league = self._league
        time = now()
        entrants = league.active if self._watching else league.unread(league.started)
        return [
            _Watched(entrant, self.entries[entrant.key], entrant.listing.address)
            for entrant in entrants
            if entrant.key in self.entries
            and entrant.key not in self._reading
            and time >= self._next_poll.get(entrant.key, time)
        ]

    async def poll(self, nursery: trio.Nursery, wait_until_stable: bool = False) -> None:
        """Start a task for each source that has changed, or that is on another machine.

        With `wait_until_stable`, a change is taken only once two polls agree on it, since a file
        may be half written.
        """
        due = self._due()
        time = now()
        changed = [each for each in due if each.entrant.listing.remote]
        local = [each for each in due if not each.entrant.listing.remote]
        fingerprints = await trio.to_thread.run_sync(_scan, [each.source() for each in local])
        unchanged = {}
        for each, fingerprint in zip(local, fingerprints, strict=True):
            key = each.entrant.key
            is_stable = fingerprint == self._last_seen.get(key)
            self._last_seen[key] = fingerprint
            if self._is_known(each.entrant, fingerprint):
                unchanged[key] = each.address
            elif is_stable or not wait_until_stable or _needs_last_poll(each.entrant):
                changed.append(each)
        self._owner.send(events.SourcesUnchanged(unchanged, time))
        for each in changed:
            self._reading.add(each.entrant.key)
            nursery.start_soon(self._read, each)

    def _is_known(self, entrant: Entrant, fingerprint: str | None) -> bool:
        was_blocked = entrant.source_problem and entrant.source_problem.blame is not Blame.ENTRY
        return fingerprint == entrant.fingerprint and not was_blocked

    async def _read(self, watched: _Watched) -> None:
        key = watched.entrant.key
        try:
            await self._read_with_retries(watched)
            self._faults.pop(key, None)
            if watched.entrant.listing.remote and self._watching:
                self._delay_poll(watched.entrant, _REMOTE_PAUSE)
        except (HostError, OSError) as error:
            self._faults[key] = self._faults.get(key, 0) + 1
            self._delay_poll(watched.entrant, pause_after(self._faults[key]))
            self._owner.send(events.SourceBlocked(key, problem_of(error)))
        finally:
            self._reading.discard(key)

    def _delay_poll(self, entrant: Entrant, pause: timedelta) -> None:
        """Delay the next poll of a source, but not past the last one before its deadline."""
        time = now()
        deadline = entrant.listing.deadline
        self._next_poll[entrant.key] = time + pause
        if deadline and time < deadline - _LAST_POLL:
            self._next_poll[entrant.key] = min(time + pause, deadline - _LAST_POLL)

    async def _read_with_retries(self, watched: _Watched) -> None:
        for pause in _TRANSIENT_PAUSES:
            try:
                await self._read_once(watched)
                return
            except HostError as error:
                if error.problem.blame is not Blame.TRANSIENT:
                    raise
            await trio.sleep(pause)
        await self._read_once(watched)

    async def _read_once(self, watched: _Watched) -> None:
        entrant = watched.entrant
        source = watched.source()
        began = now()
        fingerprint = await trio.to_thread.run_sync(_fingerprint, source)
        if self._is_known(entrant, fingerprint):
            self._owner.send(events.SourcesUnchanged({entrant.key: watched.address}, began))
            return
        seen = now()
        self._owner.send(events.ArrivalBegan(entrant.key, seen))
        try:
            async with self._entry_store.lock(entrant):
                copy = partial(self._copy, watched, source, fingerprint, seen)
                fingerprint, arrivals = await trio.to_thread.run_sync(copy)
                read = events.SourceRead(entrant.key, watched.address, began, fingerprint, arrivals)
                await self._owner.ask(read)
        finally:
            self._owner.send(events.ArrivalEnded(entrant.key, seen))

    def _copy(
        self, watched: _Watched, source: Source, fingerprint: str, seen: datetime
    ) -> tuple[str, list[Arrival]]:
        """Copy a source as it is, and if that is late, as it was in time.

        Also return the fingerprint of what was copied.
        """
        entrant = watched.entrant
        received = seen
        with suppress(InvalidEntry), classify_os_errors():
            if (changed := source.changed_at()) is not None:
                received = datetime.fromtimestamp(changed, UTC)
        is_late = entrant.is_past_deadline(received)
        arrivals = self._copy_as_on_time(entrant, source) if is_late else []
        try:
            arrival = self._arrival(entrant, source, received)
            if not source.is_remote and _fingerprint(watched.source()) != fingerprint:
                raise HostError("it changed while it was being copied", transient=True)
        except HostError:
            if is_late and _needs_last_poll(entrant):
                return "", arrivals  # what is late can be copied later, and must not hold the final
            raise
        return fingerprint, [*arrivals, arrival]

    def _copy_as_on_time(self, entrant: Entrant, source: Source) -> list[Arrival]:
        assert entrant.listing.deadline
        with suppress(InvalidEntry), classify_os_errors():
            if found := source.earlier(entrant.listing.deadline.timestamp()):
                arrived = datetime.fromtimestamp(found[1], UTC)
                if not entrant.read_at or entrant.read_at < arrived:  # or the league saw what stood
                    return [self._arrival(entrant, found[0], arrived)]
        return []

    def _arrival(self, entrant: Entrant, source: Source, received: datetime) -> Arrival:
        try:
            return self._entry_store.take_source(entrant, source, received)
        except InvalidEntry as error:
            return Arrival(Submission(received, problem=error.problem))

    def commit_of(self, entrant: Entrant, commit: str) -> Arrival:
        """Copy a commit of an entrant's repository. Raises `InvalidEntry` or `HostError`."""
        entry = replace(self.entries[entrant.key], ref=commit)
        return self._entry_store.take_source(entrant, source_of(entry), now())
