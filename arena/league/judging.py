"""Taking one entry in: its copy, its build and check, and what comes of them for its entrant."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace

import trio
from msgspec import structs

from arena.check import Problem, admit, need_sandbox, unusable, with_missing_parts
from arena.config import Entry, capped
from arena.entries import (
    Copy,
    Setback,
    Unusable,
    assigning_blame,
    bot_in_copy,
    copy_in,
    missing_from,
    outdate_built_files,
    unmet_requirements,
)
from arena.errors import ArenaError
from arena.league.folder import LeagueFolder, remove
from arena.league.record import Change, ChangeKind, Entrant, Limits, ProblemRecord, Version, now
from referee.match import BotSpec, MatchSettings
from referee.processes import Finding


@dataclass(frozen=True)
class _Copied:
    copy: Copy
    bot: BotSpec
    missing: list[Finding]
    packages: list[str]


def _unbuilt(bot: BotSpec) -> BotSpec:
    """A bot whose copy has been built already."""
    return bot.with_each(lambda each: structs.replace(each, build=[]))


def _is_tight(limits: Limits) -> bool:
    """Whether even a house bot might fail under these limits."""
    usual = MatchSettings()
    return any(limits.memory) or limits.move_time < 1 or limits.start_time < usual.start_time


class Judge:
    def __init__(
        self, league: LeagueFolder, tell: Callable[[Change], None], cores: trio.CapacityLimiter
    ) -> None:
        self._league, self._tell, self._cores = league, tell, cores
        self._sandbox_works = False

    async def take(self, entrant: Entrant, entry: Entry) -> None:
        """Make the entry's version the one that plays, or record why not. Raises a `Setback`."""
        limits = self._league.limits_of(entry)
        last = entrant.version(entrant.playing)
        entry = replace(entry, name=entrant.name, last_branch=last.branch if last else None)
        try:
            copied = await trio.to_thread.run_sync(self._copy, entrant, entry)
        except Unusable as error:
            entrant.notes, entrant.packages, judged = [], [], None
            self._refuse(entrant, unusable(error))
        else:
            judged = copied.copy.version
            await self._judge(entrant, copied, limits)
        if entrant.problem:
            await self._confirm_last(entrant, limits, judged)
        entrant.checked_under = limits

    def _copy(self, entrant: Entrant, entry: Entry) -> _Copied:
        """Copy an entry in. A version that has passed before keeps the copy that was built."""
        league = self._league
        remove(draft := league.scratch / f"entry-{entrant.folder}")
        try:
            copy = copy_in(entry, draft, league.private)
            known, folder = entrant.version(copy.version), league.copy_of(entrant, copy.version)
            with assigning_blame():
                outdate_built_files(bot := bot_in_copy(entry, draft))
                missing = missing_from(bot, draft, copy.submodules)
                packages = [name for each in bot.members for name in unmet_requirements(each)[0]]
                if not (known and known.bot):
                    remove(folder)
                    folder.parent.mkdir(parents=True, exist_ok=True)
                    draft.rename(folder)
        finally:
            remove(draft)
        return _Copied(copy, league.moved(bot, draft, folder), missing, packages)

    async def _judge(self, entrant: Entrant, copied: _Copied, limits: Limits) -> None:
        version = entrant.version(copied.copy.version) or Version(copied.copy.version, now())
        problem = None
        if version.passed_under != limits:
            problem = await self._check(_unbuilt(copied.bot) if version.bot else copied.bot, limits)
        if not entrant.version(version.id):
            entrant.versions.append(version)
        doubts = []
        if revision := copied.copy.revision:
            version.branch, version.commit = revision.branch, revision.commit
            doubts = [revision.doubt] if revision.doubt else []
        entrant.notes, entrant.packages = [*map(str, copied.missing), *doubts], copied.packages
        if problem:
            problem.cause = " ".join([problem.cause, *doubts])
            self._refuse(entrant, with_missing_parts(problem, copied.missing))
        else:
            version.bot, version.passed_under = self._league.record_of(copied.bot), limits
            self._seat(entrant, version)
            entrant.problem = None

    async def _confirm_last(self, entrant: Entrant, limits: Limits, failed: str | None) -> None:
        """Keep the last version that worked in the table only if it works under these limits."""
        if not (version := entrant.version(entrant.playing or entrant.unfit)):
            return
        if version.passed_under != limits and version.id != failed:
            bot = _unbuilt(self._league.bot_of(entrant, version.id))
            if not await self._check(bot, limits):
                version.passed_under = limits
        if version.passed_under == limits:
            self._seat(entrant, version)
        elif entrant.playing:
            entrant.playing, entrant.unfit = None, version.id
            self.note(entrant, "unfit", version)

    async def _check(self, bot: BotSpec, limits: Limits) -> Problem | None:
        """Build a bot, and try it at the league's table."""
        try:
            if limits.sandbox and not self._sandbox_works:
                need_sandbox("If you trust every entry, put `sandbox: false` in the config.")
                self._sandbox_works = True
            for number, member in enumerate(capped(bot, self._league.config.memory).members, 1):
                if member.kind == "house" and not _is_tight(limits):
                    continue
                async with self._cores:
                    problem = await admit(member, self._league.settings())
                if problem and problem.ours:
                    raise Setback(f"{problem.seen.splitlines()[0]}. {problem.cause} {problem.fix}")
                if problem:
                    which = f"Bot {number} of the pair: " if bot.partner else ""
                    return _within(member, replace(problem, seen=which + problem.seen))
        except ArenaError as error:
            raise Setback(str(error)) from None
        return None

    def _seat(self, entrant: Entrant, version: Version) -> None:
        if entrant.playing != version.id:
            self.note(entrant, "updated" if entrant.playing or entrant.unfit else "joined", version)
        entrant.playing, entrant.unfit = version.id, None

    def _refuse(self, entrant: Entrant, problem: Problem) -> None:
        record = ProblemRecord(
            problem.seen, problem.cause, problem.fix, problem.reply, problem.stderr, problem.lines
        )
        if record != entrant.problem:
            self.note(entrant, "broken")
        entrant.problem = record

    def note(self, entrant: Entrant, kind: ChangeKind, version: Version | None = None) -> None:
        number, origin = (entrant.number_of(version.id), version.origin) if version else (None, "")
        self._league.record.changes.append(
            change := Change(now(), entrant.name, kind, number, origin)
        )
        self._tell(change)


def _within(bot: BotSpec, problem: Problem) -> Problem:
    """The problem, with the bot's files named from its own folder."""
    if bot.kind == "house":
        return problem
    seen, cause, stderr = (
        text.replace(bot.dir + os.sep, "") for text in (problem.seen, problem.cause, problem.stderr)
    )
    return replace(problem, seen=seen, cause=cause, stderr=stderr)
