"""Looks for entries that are new, changed or gone, and takes each in by a task of its own.

A version counts only once `league.json` says that it has passed. So whatever a stop cuts short is
simply done again. So is whatever this machine or the network has failed at: a setback is never
recorded against an entry.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import trio

from arena.config import Entry, Kind
from arena.entries import Setback, Unusable, fingerprint_of, is_installed
from arena.errors import describe
from arena.league.folder import LeagueFolder
from arena.league.judging import Judge
from arena.league.record import Change, Entrant, ProblemRecord
from referee.formats import encode, printable

_REMOTE_SECONDS = 30  # between looks at a repository on another machine
_PASSING_PAUSES = 0.3, 1.0  # seconds before a passing setback's second try, and its third
_SETBACK_SECONDS = 5, 300  # the first wait before an entry is tried again, and the longest


def _is_remote(entry: Entry) -> bool:
    if entry.kind is Kind.GIT:
        return not entry.place.startswith(("/", "file:"))
    return any(map(_is_remote, entry.members))


def _fingerprints(entries: Iterable[Entry]) -> list[str]:
    """For each entry, a text that changes whenever it may have. It is empty after a setback."""
    found = []
    for entry in entries:
        try:
            found.append(fingerprint_of(entry))
        except Unusable as error:
            found.append(f"unusable: {error}")
        except Setback:
            found.append("")
    return found


class Intake:
    def __init__(
        self,
        league: LeagueFolder,
        tell: Callable[[Change], None],
        changed: Callable[[], None],
        cores: trio.CapacityLimiter,
    ) -> None:
        """`changed` is called whenever the table, or who is `busy`, may be different."""
        self.nameless: list[Entrant] = []  # entries whose name another holds
        self.busy: set[str] = set()  # the keys of the entrants that are being taken in
        self.setbacks: dict[str, str] = {}  # by entrant's name
        self._league, self._record, self._changed = league, league.record, changed
        self._judge = Judge(league, tell, cores)
        self._turns = trio.CapacityLimiter(cores.total_tokens)
        self._last_seen: dict[str, str] = {}  # fingerprints, by key
        self._next_look: dict[str, float] = {}  # for a remote entry, or after a setback
        self._last_wait: dict[str, float] = {}

    async def look(
        self, nursery: trio.Nursery, retry: bool = False, wait_until_stable: bool = False
    ) -> None:
        """Start a task in the nursery for each entry that has changed.

        To `wait_until_stable` is to take only what the last look saw too, since the rest may be
        half written. `retry` checks broken entries again.
        """
        before = encode([self._record, self.nameless])
        entries, now = self._holders(), trio.current_time()
        for entrant in self._record.entrants:
            if entrant.key not in entries and not entrant.retired:
                entrant.retired = True
                self.setbacks.pop(entrant.name, None)
                self._judge.note(entrant, "retired")
        due = {
            key: entry
            for key, entry in entries.items()
            if key not in self.busy and now >= self._next_look.get(key, now)
        }
        local = {key: entry for key, entry in due.items() if not _is_remote(entry)}
        fingerprints = await trio.to_thread.run_sync(_fingerprints, local.values())
        for (key, entry), fingerprint in zip(local.items(), fingerprints, strict=True):
            stable, self._last_seen[key] = self._last_seen.get(key) == fingerprint, fingerprint
            if stable or not wait_until_stable:
                self._consider(nursery, entry, fingerprint, retry)
        for key in due.keys() - local.keys():
            self._next_look[key] = math.inf
            self.busy |= set() if wait_until_stable else {key}
            nursery.start_soon(self._look_afar, nursery, due[key], retry)
        if before != encode([self._record, self.nameless]):
            self._league.save()
            self._changed()

    async def _look_afar(self, nursery: trio.Nursery, entry: Entry, retry: bool) -> None:
        key = entry.name.casefold()
        (fingerprint,) = await trio.to_thread.run_sync(_fingerprints, [entry])
        self._next_look[key] = trio.current_time() + _REMOTE_SECONDS
        was_busy = key in self.busy
        self.busy.discard(key)
        self._consider(nursery, entry, fingerprint, retry)
        if was_busy:
            self._changed()

    def _holders(self) -> dict[str, Entry]:
        """The entry that holds each name: the config's own line, or else the first to have it."""
        places = {entrant.key: entrant.place for entrant in self._record.entrants}

        def claim(entry: Entry) -> tuple[bool, bool]:
            return bool(entry.matched_in), places.get(entry.name.casefold()) != entry.place

        holders: dict[str, Entry] = {}
        self.nameless = []
        for entry in sorted(self._league.config.entries, key=claim):
            if holders.setdefault(entry.name.casefold(), entry) is not entry:
                seen, cause = f"Another entry is named {entry.name}.", "Its name is taken."
                problem = ProblemRecord(seen, cause, "Rename its file or folder.")
                name = printable("/".join(Path(entry.place).parts[-2:]))
                self.nameless.append(Entrant(name, problem=problem))
        return holders

    def _consider(self, nursery: trio.Nursery, entry: Entry, fingerprint: str, retry: bool) -> None:
        entrant = self._record.entrant(entry.name)
        if not entrant:
            entrant = Entrant(entry.name, played_under=self._league.limits_of(entry))
            self._record.entrants.append(entrant)
        entrant.place = entry.place
        if (
            not fingerprint
            or fingerprint != entrant.fingerprint
            or entrant.retired
            or entrant.checked_under != self._league.limits_of(entry)
            or (retry and entrant.problem)
            or any(map(is_installed, entrant.packages))
        ):
            self.busy.add(entrant.key)
            nursery.start_soon(self._take, entrant, replace(entry, name=entrant.name), fingerprint)
        elif self.setbacks.pop(entrant.name, None):
            self._changed()

    async def _take(self, entrant: Entrant, entry: Entry, fingerprint: str) -> None:
        if entrant.retired:
            entrant.retired = False
            self._judge.note(entrant, "returned")
        try:
            await self._take_persistently(entrant, entry)
            entrant.fingerprint = fingerprint
            self._league.save()
        except (Setback, OSError) as setback:
            self.setbacks[entrant.name], (first, longest) = describe(setback), _SETBACK_SECONDS
            wait = min(2 * self._last_wait.get(entrant.key, first / 2), longest)
            self._last_wait[entrant.key], entrant.fingerprint = wait, ""
            self._next_look[entrant.key] = trio.current_time() + wait
        else:
            self.setbacks.pop(entrant.name, None)
            self._last_wait.pop(entrant.key, None)
        self.busy.discard(entrant.key)
        self._changed()

    async def _take_persistently(self, entrant: Entrant, entry: Entry) -> None:
        for pause in (*_PASSING_PAUSES, None):
            try:
                async with self._turns:
                    await self._judge.take(entrant, entry)
                return
            except Setback as setback:
                if not (setback.passing and pause):
                    raise
            await trio.sleep(pause)
