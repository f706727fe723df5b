"""Takes in what is new or changed, and retires what has gone.

A version counts only once `league.json` says that it has passed. So whatever a stop cuts short is
simply done again.
"""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path

import trio
from msgspec import structs

from arena.check import Checker, Problem, need_sandbox, unusable
from arena.config import Kind, Source, capped
from arena.entries import Unusable, copy_in, entrant_of, stamp_of
from arena.league.folder import LeagueFolder, remove
from arena.league.record import Change, ChangeKind, Entry, Trouble, Version, now
from referee.formats import encode, printable
from referee.match import Entrant
from referee.processes import usable_cores

_REMOTE_SECONDS = 30  # between looks at a repository on another machine


@dataclass(frozen=True)
class _Submission:
    entry: Entry
    stamp: str
    version: str
    entrant: Entrant


def _trouble(problem: Problem, copy: Path | None = None) -> Trouble:
    texts = problem.seen, problem.stderr
    seen, stderr = (text.replace(f"{copy}{os.sep}", "") if copy else text for text in texts)
    return Trouble(seen, problem.cause, problem.fix, problem.reply, stderr)


class Intake:
    def __init__(self, league: LeagueFolder, tell: Callable[[Change], None]) -> None:
        self.nameless: list[Entry] = []  # those whose name another entry holds
        self._league, self._record, self._tell = league, league.record, tell
        self._last_seen: dict[str, str] = {}  # each source's stamp
        self._remote: dict[object, tuple[float, str | Unusable]] = {}

    def look(self, retry: bool = False, patient: bool = False) -> bool:
        """Gives whether anything changed. A `patient` look takes only what the last one saw too,
        since the rest may be half written. `retry` checks broken entries again."""
        before = encode([self._record, self.nameless])
        entries = {entry.name.casefold(): entry for entry in self._record.entries}
        sources, submissions = self._holders(entries), []
        for key, entry in entries.items():
            if key not in sources and not entry.retired:
                entry.retired = True
                self._note(entry, "retired")
        for key, source in sources.items():
            entry = entries.get(key) or Entry(source.name)
            source = replace(source, given=structs.replace(source.given, name=entry.name))
            found = self._stamp(source)
            stamp = found if isinstance(found, str) else f"unusable: {found}"
            settled, self._last_seen[key] = self._last_seen.get(key) == stamp, stamp
            if patient and not settled:
                continue
            self._enrol(entry, source)
            if stamp == entry.stamp and not (retry and entry.problem):
                continue
            try:
                if isinstance(found, Unusable):
                    raise found
                submissions += self._copy(entry, source, stamp)
            except Unusable as error:
                self._refuse(entry, stamp, _trouble(unusable(error)))
        if submissions:
            if self._league.config.settings.sandbox:
                need_sandbox("If you trust every entry, put `sandbox: false` in the config.")
            trio.run(self._check_all, submissions)
        if changed := before != encode([self._record, self.nameless]):
            self._league.save()
        return changed

    def _holders(self, entries: dict[str, Entry]) -> dict[str, Source]:
        """A name belongs to the config's own line, or else to the source that had it first."""

        def claim(source: Source) -> tuple[bool, bool]:
            entry = entries.get(source.name.casefold())
            return source.matched, not (entry and entry.place == source.place)

        holders: dict[str, Source] = {}
        self.nameless = []
        for source in sorted(self._league.config.sources, key=claim):
            if holders.setdefault(source.name.casefold(), source) is not source:
                seen, cause = f"Another entry is named {source.name}.", "Its name is taken."
                problem = Trouble(seen, cause, "Rename its file or folder.")
                name = printable("/".join(Path(source.place).parts[-2:]))
                self.nameless.append(Entry(name, problem=problem))
        return holders

    def _stamp(self, source: Source) -> str | Unusable:
        """Other limits may mend a broken entry, so they are part of it."""
        key = source.place, source.ref, source.path
        looked, found = self._remote.get(key, (-math.inf, ""))
        if time.monotonic() - looked > _REMOTE_SECONDS:
            try:
                found = stamp_of(source)
            except Unusable as error:
                found = error
            if source.kind is Kind.GIT and not source.place.startswith(("/", "file:")):
                self._remote[key] = time.monotonic(), found
        config = self._league.config
        memory = [each.given.memory for each in (source, *source.members)]
        limits = blake2b(encode([config.settings, config.memory, memory]), digest_size=3)
        return found + limits.hexdigest() if isinstance(found, str) else found

    def _enrol(self, entry: Entry, source: Source) -> None:
        if not any(known is entry for known in self._record.entries):
            self._record.entries.append(entry)
        entry.place = source.place
        if entry.retired:
            entry.retired = False
            self._note(entry, "returned")

    def _copy(self, entry: Entry, source: Source, stamp: str) -> list[_Submission]:
        """Gives what is left to check, which is nothing if this version has passed before."""
        draft = self._league.scratch / "entry"
        remove(draft)
        version = copy_in(source, draft, self._league.private)
        if not (known := entry.version(version)):
            entry.versions.append(known := Version(version, now()))
        copy = self._league.copy_of(entry, version)
        if known.entrant:
            remove(draft)
        else:
            remove(copy)
            copy.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(copy)
        submission = _Submission(entry, stamp, version, entrant_of(source, copy))
        if not known.entrant:
            return [submission]
        self._accept(submission)
        return []

    async def _check_all(self, submissions: list[_Submission]) -> None:
        limit, settings = trio.CapacityLimiter(usable_cores()), self._league.settings()

        async def check(submission: _Submission) -> None:
            entry, bots = submission.entry, capped(submission.entrant, self._league.config.memory)
            for number, bot in enumerate(bots.members, 1):
                async with limit:
                    problem = None if bot.kind == "house" else await Checker(bot, settings).admit()
                if problem:
                    which = f"Bot {number} of the pair: " if bots.partner else ""
                    problem.seen = which + problem.seen
                    self._refuse(entry, submission.stamp, _trouble(problem, Path(bot.dir)))
                    break
            else:
                self._accept(submission)
            self._league.save()

        async with trio.open_nursery() as nursery:
            for submission in submissions:
                nursery.start_soon(check, submission)

    def _accept(self, submission: _Submission) -> None:
        entry, version = submission.entry, submission.entry.version(submission.version)
        assert version
        version.entrant = self._league.stored(submission.entrant)
        if entry.playing != version.id:
            self._note(entry, "updated" if entry.playing else "joined", entry.number_of(version.id))
        entry.playing, entry.problem, entry.stamp = version.id, None, submission.stamp

    def _refuse(self, entry: Entry, stamp: str, trouble: Trouble) -> None:
        if trouble != entry.problem:
            self._note(entry, "broken")
        entry.problem, entry.stamp = trouble, stamp

    def _note(self, entry: Entry, kind: ChangeKind, number: int | None = None) -> None:
        self._record.changes.append(Change(now(), entry.name, kind, number))
        self._tell(self._record.changes[-1])
