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
from arena.store import RUNS, Plan, RunFolder, fingerprint
from arena.tournament.ledger import MatchLedger
from arena.tournament.planning import make_plan
from arena.tournament.pool import LocalPool, WorkerPool
from arena.tournament.schedule import MatchSchedule
from arena.tournament.scheduler import Scheduler
from arena.tournament.work import Preparation
from referee.formats import printable
from referee.match import Sandbox, round_size
from referee.processes import usable_cores


@dataclass
class Run:
    folder: RunFolder
    plan: Plan
    matches: list[MatchLedger]
    config_file: Path | None = None
    new: bool = False

    @property
    def games(self) -> int:
        return sum(match.tally.games for match in self.matches)

    @property
    def planned_games(self) -> int:
        return len(self.matches) * self.plan.rounds * round_size(self.plan.settings.rules.players)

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
        folders = (bot.dir for bot in run.plan.bots if bot.kind != "house")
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
        plan = folder.read_plan()
        plan.games = games or plan.games
        run = Run(folder, plan, _matches(plan, folder))
        most = max((match.tally.games for match in run.matches), default=0)
        if games and plan.rounds * round_size(plan.settings.rules.players) < most:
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

    return ClusterPool(cluster, jobs, run.plan, run.private)


def _note_changes(run: Run, warn: Callable[[str], None]) -> None:
    plan = run.plan
    now = {bot.name: fingerprint(bot) for bot in plan.bots}
    for name, old in plan.fingerprints.items():
        if now.get(name) != old:
            warn(
                f"{printable(name)} has changed since this run began; its figures mix both versions"
            )
    if not plan.fingerprints:
        plan.fingerprints = now
        run.folder.write_plan(plan)


def play_run(
    run: Run,
    jobs: int | None,
    cluster: str | None,
    report: Callable[[], None],
    warn: Callable[[str], None],
) -> BaseException | None:
    """Play what is left. Gives whatever stopped it early, or raises if it could not start."""
    if all(match.finished for match in run.matches):
        _note_changes(run, warn)
        return None
    started = False

    def progressed() -> None:
        nonlocal started
        if not started:
            _note_changes(run, warn)  # after the builds, whose output is part of a bot
            if run.plan.wire:
                (run.folder.path / "wire").mkdir(exist_ok=True)
        started = True
        report()

    try:
        pool = _pool(run, jobs, cluster)
        try:
            schedules = [MatchSchedule(run.plan, each) for each in run.matches if not each.finished]
            scheduler = Scheduler(schedules, pool, progressed)
            trio.run(scheduler.run, Preparation(run.plan.bots, run.plan.settings))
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
