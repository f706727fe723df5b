"""The second half of intake: submissions are built and checked, and the one that counts is chosen.

That is the last one which was on time and works under today's limits. They are judged from the
newest back, so one that its owner has replaced is checked only if the newer one fails.
"""

import os
import shutil
from collections.abc import Callable
from dataclasses import replace

import trio

from arena.check import Problem, admit, build_problem, need_sandbox, with_missing_parts
from arena.entries import Setback, missing_from, unmet_requirements
from arena.errors import ArenaError
from arena.league.folder import LeagueFolder, remove
from arena.league.record import Change, ChangeKind, Entrant, Limits, ProblemRecord, Submission, now
from referee.match import BotSpec, MatchSettings


def record_of(problem: Problem) -> ProblemRecord:
    return ProblemRecord(
        problem.seen, problem.cause, problem.fix, problem.reply, problem.stderr, problem.lines
    )


def next_to_judge(entrant: Entrant, limits: Limits) -> Submission | None:
    for submission in reversed(entrant.on_time):
        if submission.version and submission.checked_under != limits:
            return submission
        if submission.passed:
            break
    return None


def _is_tight(limits: Limits) -> bool:
    """Whether even a house bot might fail under these limits."""
    usual = MatchSettings()
    return any(limits.memory) or limits.move_time < 1 or limits.start_time < usual.start_time


def _within(bot: BotSpec, problem: Problem) -> Problem:
    """The problem, with the bot's files named from its own folder."""
    if bot.kind == "house":
        return problem
    seen, cause, stderr = (
        text.replace(bot.dir + os.sep, "") for text in (problem.seen, problem.cause, problem.stderr)
    )
    return replace(problem, seen=seen, cause=cause, stderr=stderr)


class Judge:
    def __init__(
        self, league: LeagueFolder, tell: Callable[[Change], None], cores: trio.CapacityLimiter
    ) -> None:
        self._league, self._tell, self._cores = league, tell, cores
        self._sandbox_works = False

    async def judge(
        self, entrant: Entrant, submission: Submission, doing: Callable[[str], None]
    ) -> None:
        """Record whether a submission works, saying what it is `doing`. Raises a `Setback`."""
        league, version = self._league, entrant.version(submission.version)
        assert version
        limits, copy = league.limits_of(entrant), league.copy_of(entrant, version.id)
        unbuilt, record = league.unbuilt_copy_of(entrant, version.id), submission.bot or version.bot
        if not record or not (version.bot or unbuilt.exists()):
            lost = ProblemRecord(
                "Its copy is gone.", "Its files were not kept.", "Hand it in again."
            )
            submission.checked_under, submission.problem = limits, submission.problem or lost
            return
        bot = league.spec_of(record, limits)
        if not version.bot:
            await trio.to_thread.run_sync(remove, copy)
            await trio.to_thread.run_sync(shutil.copytree, unbuilt, copy, True)
        missing = await trio.to_thread.run_sync(missing_from, bot, copy, submission.submodules)
        packages = await trio.to_thread.run_sync(unmet_requirements, *bot.members)
        problem = None
        if version.passed_under != limits:
            problem = await self._check(bot, limits, bool(version.bot), doing)
        before, is_new = submission.problem, not submission.checked_under
        submission.checked_under, submission.problem = limits, None
        submission.notes, submission.packages = list(map(str, missing)), packages[0]
        if problem:
            problem.cause = f"{problem.cause} {submission.doubt}".strip()
            submission.problem = record_of(with_missing_parts(problem, missing))
            if not before or before.cause != submission.problem.cause:
                self.note(entrant, "broken", submission)
        else:
            if (
                is_new
                and version.passed_under
                and entrant.playing == version.id
                and not submission.notes
            ):
                self.note(entrant, "kept", submission)
            version.bot, version.passed_under = record, limits
        self.conclude(entrant)
        await league.save()
        await trio.to_thread.run_sync(remove, unbuilt if version.bot else copy)

    def conclude(self, entrant: Entrant) -> bool:
        """Bring an entrant's state into line with its submissions. Gives whether it changed."""
        before, limits = (entrant.playing, entrant.problem), self._league.limits_of(entrant)
        judged = (each for each in reversed(entrant.on_time) if each.problem or each.passed)
        entrant.problem = next((each.problem for each in judged), None)
        if not next_to_judge(entrant, limits):
            counts = next((each for each in reversed(entrant.on_time) if each.passed), None)
            if counts and counts.version != entrant.playing:
                self.note(entrant, "updated" if entrant.playing else "joined", counts)
            elif entrant.playing and not counts:
                self.note(entrant, "unfit", entrant.submission_of(entrant.playing))
            entrant.playing = counts.version if counts else None
        return before != (entrant.playing, entrant.problem)

    async def _check(
        self, bot: BotSpec, limits: Limits, built: bool, doing: Callable[[str], None]
    ) -> Problem | None:
        """Build a bot, and try it at the league's table."""
        try:
            if limits.sandbox and not self._sandbox_works:
                advice = "If you trust every entry, put `sandbox: false` in the config."
                await trio.to_thread.run_sync(need_sandbox, advice)
                self._sandbox_works = True
            for number, member in enumerate(bot.members, 1):
                if member.kind == "house" and not _is_tight(limits):
                    continue
                if problem := await self._check_one(member, built, doing):
                    which = f"Bot {number} of the pair: " if bot.partner else ""
                    return _within(member, replace(problem, seen=which + problem.seen))
        except ArenaError as error:
            raise Setback(str(error)) from None
        return None

    async def _check_one(
        self, bot: BotSpec, built: bool, doing: Callable[[str], None]
    ) -> Problem | None:
        settings, problem = self._league.settings(), None
        async with self._cores:
            if bot.build and not built:
                doing("building")
                problem = await build_problem(bot, settings)
            if not problem:
                doing("checking")
                problem = await admit(bot, settings)
        if problem and problem.ours:
            raise Setback(f"{problem.seen.splitlines()[0]}. {problem.cause} {problem.fix}")
        return problem

    def note(
        self, entrant: Entrant, kind: ChangeKind, submission: Submission | None = None
    ) -> None:
        change = Change(now().replace(microsecond=0), entrant.name, kind)
        if submission:
            change.number, change.origin = entrant.number_of(submission.version), submission.origin
        self._league.record.changes.append(change)
        self._tell(change)
