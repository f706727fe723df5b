"""Takes in the entries that are new or changed, each in a task of its own, and retires the gone.

A version counts only once `league.json` says that it has passed. So whatever a stop cuts short is
simply done again.
"""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

import trio

from arena.check import Problem, admit, need_sandbox, unusable
from arena.config import Entry, Kind, capped
from arena.entries import Unusable, bot_in_copy, copy_in, fingerprint_of
from arena.league.folder import LeagueFolder, remove
from arena.league.record import Change, ChangeKind, Entrant, ProblemRecord, Version, now
from referee.formats import encode, printable
from referee.match import BotSpec

_REMOTE_SECONDS = 30  # between looks at a repository on another machine


def _is_remote(entry: Entry) -> bool:
    if entry.kind is Kind.GIT:
        return not entry.place.startswith(("/", "file:"))
    return any(map(_is_remote, entry.members))


def _fingerprints(entries: Iterable[Entry]) -> list[str]:
    """For each entry, a text that changes whenever it may have, or whenever its trouble does."""
    found = []
    for entry in entries:
        try:
            found.append(fingerprint_of(entry))
        except Unusable as error:
            found.append(f"unusable: {error}")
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
        self._league, self._record, self._tell, self._changed = league, league.record, tell, changed
        self._cores, self._turns = cores, trio.CapacityLimiter(cores.total_tokens)
        self._last_seen: dict[str, str] = {}  # fingerprints, by key
        self._next_remote_look: dict[str, float] = {}
        self._sandbox_works = False

    async def look(
        self, nursery: trio.Nursery, retry: bool = False, wait_until_stable: bool = False
    ) -> None:
        """Start a task in the nursery for each entry that has changed.

        To `wait_until_stable` is to take only what the last look saw too, since the rest may be
        half written. `retry` checks broken entries again.
        """
        before = encode([self._record, self.nameless])
        entries = self._holders()
        for entrant in self._record.entrants:
            if entrant.key not in entries and not entrant.retired:
                entrant.retired = True
                self._note(entrant, "retired")
        idle = {key: entry for key, entry in entries.items() if key not in self.busy}
        local = {key: entry for key, entry in idle.items() if not _is_remote(entry)}
        fingerprints = await trio.to_thread.run_sync(_fingerprints, local.values())
        for (key, entry), fingerprint in zip(local.items(), fingerprints, strict=True):
            stable, self._last_seen[key] = self._last_seen.get(key) == fingerprint, fingerprint
            if stable or not wait_until_stable:
                self._consider(nursery, entry, fingerprint, retry)
        for key in idle.keys() - local.keys():
            if trio.current_time() >= self._next_remote_look.get(key, -math.inf):
                self._next_remote_look[key] = math.inf
                self.busy |= set() if wait_until_stable else {key}
                nursery.start_soon(self._look_afar, nursery, idle[key], retry)
        if before != encode([self._record, self.nameless]):
            self._save()

    async def _look_afar(self, nursery: trio.Nursery, entry: Entry, retry: bool) -> None:
        key, before = entry.name.casefold(), encode(self._record)
        (fingerprint,) = await trio.to_thread.run_sync(_fingerprints, [entry])
        self._next_remote_look[key] = trio.current_time() + _REMOTE_SECONDS
        was_busy = key in self.busy
        self.busy.discard(key)
        self._consider(nursery, entry, fingerprint, retry)
        if was_busy or before != encode(self._record):
            self._save()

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
        entrant = self._enrol(entry)
        fingerprint += self._limits_digest(entry)  # other limits may mend a broken entry
        if fingerprint != entrant.fingerprint or (retry and entrant.problem):
            self.busy.add(entrant.key)
            nursery.start_soon(self._take, entrant, replace(entry, name=entrant.name), fingerprint)

    def _limits_digest(self, entry: Entry) -> str:
        config = self._league.config
        memory = [each.memory for each in (entry, *entry.members)]
        return blake2b(encode([config.settings, config.memory, memory]), digest_size=3).hexdigest()

    def _enrol(self, entry: Entry) -> Entrant:
        entrants = self._record.entrants
        entrant = next((each for each in entrants if each.key == entry.name.casefold()), None)
        if not entrant:
            entrants.append(entrant := Entrant(entry.name))
        entrant.place = entry.place
        if entrant.retired:
            entrant.retired = False
            self._note(entrant, "returned")
        return entrant

    async def _take(self, entrant: Entrant, entry: Entry, fingerprint: str) -> None:
        try:
            async with self._turns:
                version = await self._copy(entrant, entry)
                bot = bot_in_copy(entry, self._league.copy_of(entrant, version.id))
                if not version.bot:
                    await self._check(bot)
        except Unusable as error:
            self._refuse(entrant, unusable(error))
        except Problem as problem:
            self._refuse(entrant, problem)
        else:
            self._accept(entrant, version, bot)
        entrant.fingerprint = fingerprint
        self.busy.discard(entrant.key)
        self._save()

    async def _copy(self, entrant: Entrant, entry: Entry) -> Version:
        """Copy an entry in. A version that has passed before keeps the copy that was built."""
        league = self._league
        draft = league.scratch / f"entry-{entrant.folder}"
        await trio.to_thread.run_sync(remove, draft)
        found = await trio.to_thread.run_sync(copy_in, entry, draft, league.private)
        if not (version := entrant.version(found)):
            entrant.versions.append(version := Version(found, now()))
        copy = league.copy_of(entrant, found)
        await trio.to_thread.run_sync(remove, draft if version.bot else copy)
        if not version.bot:
            copy.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(copy)
        return version

    async def _check(self, bot: BotSpec) -> None:
        """Build a bot, and try it at the league's table. Raises the `Problem` that it has."""
        config = self._league.config
        if config.settings.sandbox and not self._sandbox_works:
            need_sandbox("If you trust every entry, put `sandbox: false` in the config.")
            self._sandbox_works = True
        for number, member in enumerate(capped(bot, config.memory).members, 1):
            if member.kind == "house":
                continue
            async with self._cores:
                problem = await admit(member, self._league.settings())
            if problem:
                which = f"Bot {number} of the pair: " if bot.partner else ""
                texts = which + problem.seen, problem.stderr
                problem.seen, problem.stderr = (t.replace(member.dir + os.sep, "") for t in texts)
                raise problem

    def _accept(self, entrant: Entrant, version: Version, bot: BotSpec) -> None:
        version.bot = self._league.record_of(bot)
        if entrant.playing != version.id:
            kind: ChangeKind = "updated" if entrant.playing else "joined"
            self._note(entrant, kind, entrant.number_of(version.id))
        entrant.playing, entrant.problem = version.id, None

    def _refuse(self, entrant: Entrant, problem: Problem) -> None:
        record = ProblemRecord(
            problem.seen, problem.cause, problem.fix, problem.reply, problem.stderr
        )
        if record != entrant.problem:
            self._note(entrant, "broken")
        entrant.problem = record

    def _note(self, entrant: Entrant, kind: ChangeKind, number: int | None = None) -> None:
        self._record.changes.append(Change(now(), entrant.name, kind, number))
        self._tell(self._record.changes[-1])

    def _save(self) -> None:
        self._league.save()
        self._changed()
