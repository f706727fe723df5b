"""Build and check the submissions that the league asks for, each in its own task."""

import os
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import trio
from msgspec.structs import replace

from arena.check.causes import with_missing_parts
from arena.check.steps import LeagueCheck, check_for_league
from arena.entries.failures import InvalidEntry, problem_of
from arena.entries.missing_parts import missing_from, unmet_requirements
from arena.errors import ArenaError, ungrouped
from arena.league.core import events
from arena.league.core.entrants import Limits
from arena.league.core.events import Check
from arena.league.entry_store import EntryStore
from arena.league.folder import LeagueFolder
from arena.league.owner import StateOwner
from arena.workers import Workers
from referee.formats.problems import Blame, Problem
from referee.match.settings import BotSpec, MatchSettings, ResourceLimits
from referee.processes.launch import build
from referee.processes.programs import CannotStart
from referee.processes.sandbox import sandbox_fault
from referee.processes.system import remove_folder

_SLOW_SECONDS = 3  # after which a build or a check is named
_NO_SANDBOX = "If you trust every entry, put `sandbox: false` in the config."


@dataclass(frozen=True)
class SlowEntry:
    """An entry is slow to build or check. The others go on meanwhile."""

    bot: str
    activity: str  # "building" or "checking"


def _is_tight(limits: Limits) -> bool:
    """Return whether even a house bot might fail under these limits."""
    usual = MatchSettings()
    has_own = any(each != ResourceLimits() for each in limits.resources)
    return has_own or limits.move_time < 1 or limits.start_time < usual.start_time


def _with_relative_paths(bot: BotSpec, problem: Problem) -> Problem:
    """Make the paths in a problem relative to the bot's folder."""
    if not bot.has_files:
        return problem
    seen, cause, stderr = (
        text.replace(bot.dir + os.sep, "") for text in (problem.seen, problem.cause, problem.stderr)
    )
    return replace(problem, seen=seen, cause=cause, stderr=stderr)


class Checker:
    def __init__(
        self,
        folder: LeagueFolder,
        owner: StateOwner,
        entry_store: EntryStore,
        workers: Workers,
        cores: trio.CapacityLimiter,
        announce: Callable[[SlowEntry], None],
    ) -> None:
        self._folder = folder
        self._owner = owner
        self._league = owner.league
        self._entry_store = entry_store
        self._workers = workers
        self._cores = cores
        self._announce = announce
        self._running: dict[str, tuple[Check, trio.CancelScope]] = {}  # by key
        self._sandbox_works = False

    @property
    def is_idle(self) -> bool:
        return not self._running and not self._league.next_check()

    async def run(self) -> None:
        """Keep the checks that are under way in line with those that the league wants."""
        revision = -1
        async with trio.open_nursery() as nursery:
            while True:
                revision = await self._owner.saved(revision)
                wanted = self._league.wanted_checks()
                for check, scope in self._running.values():
                    if check not in wanted:
                        scope.cancel()
                self._start_checks(nursery)

    def _start_checks(self, nursery: trio.Nursery) -> None:
        while len(self._running) < self._cores.total_tokens:
            if not (check := self._league.next_check(busy=self._running)):
                return
            self._running[check.key] = check, trio.CancelScope()
            nursery.start_soon(self._run, nursery, *self._running[check.key])

    async def _run(self, nursery: trio.Nursery, check: Check, scope: trio.CancelScope) -> None:
        with scope:
            result: events.Event
            try:
                result = await self._result_of(check)
            except (ArenaError, OSError) as error:
                result = events.CheckBlocked(check, problem_of(error))
        with suppress(OSError):  # the owner goes on trying to save, and a later check clears up
            if not scope.cancelled_caught:
                await self._owner.ask(result)
            await self._clear_up(check)
        await self._owner.saved()
        del self._running[check.key]
        self._start_checks(nursery)

    async def _clear_up(self, check: Check) -> None:
        """Delete a build that has not passed."""
        entrant = self._league.entrants[check.key]
        if not ((version := entrant.version(check.version)) and version.built):
            await trio.to_thread.run_sync(
                remove_folder, self._folder.copy_of(entrant, check.version)
            )

    async def _result_of(self, check: Check) -> events.CheckEnded | events.CheckBlocked:
        entrant = self._league.entrants[check.key]
        submission = next(each for each in entrant.submissions if each.number == check.submission)
        version = entrant.version(check.version)
        copy = self._folder.copy_of(entrant, check.version)
        assert version and version.bot
        record = version.bot
        is_built = version.built and (copy.exists() or record.kind in ("house", "model"))
        if not is_built:
            try:
                async with self._entry_store.lock(entrant):
                    record = await trio.to_thread.run_sync(
                        self._entry_store.restore_files, entrant, version
                    )
            except InvalidEntry as error:
                return events.CheckEnded(check, error.problem)
        bot = self._folder.spec_of(record, check.limits)
        missing = await trio.to_thread.run_sync(missing_from, bot, copy, submission.submodules)
        packages, _ = await trio.to_thread.run_sync(unmet_requirements, *bot.members)
        notes = [part.advice for part in missing]
        is_unchanged = is_built or not any(member.build for member in bot.members)
        if is_unchanged and version.passed_under == check.limits:
            found = LeagueCheck(None, version.notes, version.moves)
        else:
            found = await self._build_and_check_members(check, bot, is_built)
        if not (problem := found.problem):
            return events.CheckEnded(
                check, None, record, notes, packages, version_notes=found.notes, moves=found.moves
            )
        if problem.blame is not Blame.ENTRY:
            return events.CheckBlocked(check, problem)
        problem = replace(problem, cause=f"{problem.cause} {submission.warning}".strip())
        tool = "" if shutil.which(problem.tool) else problem.tool
        problem = with_missing_parts(problem, missing)
        return events.CheckEnded(check, problem, None, notes, packages, tool)

    async def _build_and_check_members(
        self, check: Check, bot: BotSpec, is_built: bool
    ) -> LeagueCheck:
        """Build a bot, or each of a pair, and try it at the league's table."""
        if check.limits.sandbox and not self._sandbox_works:
            if fault := await trio.to_thread.run_sync(sandbox_fault):
                return LeagueCheck(replace(fault, fix=f"{fault.fix} {_NO_SANDBOX}"), [])
            self._sandbox_works = True
        settings = self._folder.settings(check.limits)
        notes = []
        moves = ""
        for number, member in enumerate(bot.members, 1):
            if member.model or (member.kind == "house" and not _is_tight(check.limits)):
                continue
            async with self._cores:
                found = await self._build_and_check(check, member, settings, is_built)
            which = f"Bot {number} of the pair: " if bot.partner else ""
            if problem := found.problem:
                return LeagueCheck(
                    _with_relative_paths(member, replace(problem, seen=which + problem.seen)), []
                )
            notes += [which + note for note in found.notes]
            moves += found.moves
        return LeagueCheck(None, notes, moves)

    async def _build_and_check(
        self, check: Check, bot: BotSpec, settings: MatchSettings, is_built: bool
    ) -> LeagueCheck:
        try:
            if bot.build and not is_built:
                async with self._announcing(check, building=True):
                    await build(bot, settings)
            async with self._announcing(check, building=False):
                return await self._workers.call(check_for_league, bot, settings)
        except (CannotStart, ArenaError, OSError) as error:
            return LeagueCheck(problem_of(error), [])

    @asynccontextmanager
    async def _announcing(self, check: Check, building: bool) -> AsyncIterator[None]:
        """Tell the league that a step has begun, and the organiser if it is slow."""

        name = self._league.entrants[check.key].listing.name

        async def name_if_slow() -> None:
            await trio.sleep(_SLOW_SECONDS)
            self._announce(SlowEntry(name, "building" if building else "checking"))

        self._owner.send(events.CheckBegan(check, building))
        with ungrouped():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(name_if_slow)
                yield
                nursery.cancel_scope.cancel()
