"""A run from its plan to its last game: what `run`, `resume` and `duel` share."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import trio
from msgspec.structs import replace

from arena.config import Config
from arena.errors import ArenaError, BadInput, first_cause
from arena.stats import Measure, Standings, judge_duel, plan_caveats, summarise
from arena.store import RUNS, Plan, RunFolder, VersionWatch, follow_move, read_plan, version_then
from arena.tournament.ledger import MatchLedger
from arena.tournament.planning import make_plan
from arena.tournament.pool import LocalPool, WorkerPool
from arena.tournament.schedule import MatchSchedule
from arena.tournament.scheduler import Scheduler
from arena.tournament.work import Preparation
from referee.match import Sandbox
from referee.processes import usable_cores


@dataclass
class Run:
    folder: RunFolder
    plan: Plan
    matches: list[MatchLedger]
    config_file: Path | None = None
    new: bool = False
    vetted: dict[str, str] | None = None  # the bots' versions, if they are built and checked

    @property
    def games(self) -> int:
        return sum(match.tally.games for match in self.matches)

    @property
    def planned_games(self) -> int:
        return len(self.matches) * self.plan.match_games

    @property
    def halts(self) -> list[str]:
        """Why each match that could not go on was left."""
        return [match.halted for match in self.matches if match.halted]

    def standings(self) -> Standings:
        tallies, test = [match.tally for match in self.matches], self.matches[0].test
        warnings = [
            *plan_caveats(self.plan, self.folder.path, tallies),
            *(f"{halt.splitlines()[0]}." for halt in self.halts),
        ]
        standings = summarise(
            tallies, warnings, Measure.WIN_RATE if test else None, self.plan.candidates
        )
        return judge_duel(standings, tallies[0], test) if test else standings

    @property
    def private(self) -> list[Path]:
        """What may hold the seed, or show a deal's other hands."""
        paths = [self.folder.path, RUNS, *filter(None, [self.config_file])]
        return [path.resolve() for path in paths]


def _matches(plan: Plan, folder: RunFolder) -> list[MatchLedger]:
    return [MatchLedger(plan, pairing, folder.path) for pairing in plan.matches]


def _hide(run: Run) -> None:
    settings = run.plan.settings
    if settings.sandbox:
        folders = (bot.dir for bot in run.plan.members if bot.kind != "house")
        hidden = sorted({*settings.sandbox.hidden, *map(str, run.private), *folders})
        run.plan.settings = replace(settings, sandbox=Sandbox(hidden))


@contextmanager
def begin(
    config: Config, out: Path | None, wire: bool = False, margin: float | None = None
) -> Iterator[Run]:
    plan = make_plan(config, wire, margin)
    with closing(RunFolder.create(out)) as folder:
        run = Run(folder, plan, _matches(plan, folder), config.path, new=True)
        _hide(run)
        folder.write_plan(plan)
        yield run


@contextmanager
def resume(path: Path, games: int | None) -> Iterator[Run]:
    with closing(RunFolder.reopen(path)) as folder:
        plan = read_plan(path)
        follow_move(plan, path)
        plan.games = games or plan.games
        run = Run(folder, plan, _matches(plan, folder))
        most = max((match.tally.games for match in run.matches), default=0)
        if games and plan.match_games < most:
            raise BadInput(f"--games {games} is fewer than the {most:,} that a match already has")
        _hide(run)
        if games:
            folder.write_plan(plan)
        yield run


def _pool(run: Run, jobs: int | None, cluster: str | None) -> WorkerPool:
    if not cluster:
        blocks = sum(ceil((run.plan.rounds - len(match.logged)) / 2) for match in run.matches)
        return LocalPool(max(1, min(jobs or usable_cores(), blocks)))
    if run.plan.wire:
        raise BadInput("--wire keeps transcripts on this machine, so it cannot go with --cluster")
    from arena.tournament.cluster import ClusterPool

    return ClusterPool(cluster, jobs, run.plan, run.private, strict=not run.vetted)


def _recall_versions(run: Run) -> None:
    """A log of the first release does not say which versions played in it, but its plan does."""
    for bot in run.plan.bots:
        if fingerprint := run.plan.fingerprints.get(bot.name):
            version = version_then(bot, fingerprint)
            for tally in (match.tally for match in run.matches):
                if tally.games and bot.name in tally.sides:
                    tally.sides[bot.name].versions.add(version)


def play_run(
    run: Run,
    jobs: int | None,
    cluster: str | None,
    report: Callable[[], None],
    enough: Callable[[], bool] = lambda: False,
) -> BaseException | None:
    """Play what is left. Gives whatever stopped it early, or raises if it could not start."""
    if all(match.finished for match in run.matches):
        return None
    started = False

    def progressed() -> None:
        nonlocal started
        if not started:
            _recall_versions(run)  # after the builds, whose output is part of a bot
            if run.plan.wire:
                (run.folder.path / "wire").mkdir(exist_ok=True)
        started = True
        report()

    try:
        pool = _pool(run, jobs, cluster)
        try:
            versions = run.vetted.__getitem__ if run.vetted else VersionWatch(run.plan.bots)
            unfinished = (match for match in run.matches if not match.finished)
            schedules = [MatchSchedule(run.plan, match, versions) for match in unfinished]
            scheduler = Scheduler(schedules, pool, progressed, enough)
            unprepared = [] if run.vetted else run.plan.bots
            trio.run(scheduler.run, Preparation(unprepared, run.plan.settings))
        finally:
            pool.close()
    except BaseException as raised:
        error = first_cause(raised)
        if not isinstance(error, KeyboardInterrupt | ArenaError | OSError):
            raise
        if started or isinstance(error, KeyboardInterrupt):
            return error
        if run.new:
            run.folder.abandon()
        raise error from None
    return None
