"""A run from its plan to its last game: what `run`, `resume` and `duel` share."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from arena._errors import ArenaError, BadInput, first_cause
from arena._run.botfiles import fingerprint
from arena._run.crew import Crew, LocalCrew
from arena._run.folder import RUNS, RunFolder
from arena._run.match import Match
from arena._run.plan import Plan, make_plan
from arena._run.work import Preparation
from referee._rounds import round_size
from referee._system import usable_cores
from referee._text import printable

if TYPE_CHECKING:
    from arena._config.config import Config


@dataclass
class Run:
    folder: RunFolder
    plan: Plan
    matches: list[Match]
    config_file: Path | None = None
    new: bool = False

    @property
    def games(self) -> int:
        return sum(match.tally.games for match in self.matches)

    @property
    def planned_games(self) -> int:
        return len(self.matches) * self.plan.rounds * round_size(self.plan.terms.rules.players)

    @property
    def private(self) -> list[Path]:
        """What may hold the seed, or show a deal's other hands."""
        paths = [self.folder.path, RUNS, *filter(None, [self.config_file])]
        return [path.resolve() for path in paths]


def _matches(plan: Plan, folder: RunFolder) -> list[Match]:
    return [Match(plan, pairing, folder.path) for pairing in plan.matches]


def _hide(run: Run) -> None:
    terms = run.plan.terms
    if terms.hidden is not None:
        folders = (bot.dir for bot in run.plan.bots if bot.kind != "house")
        hidden = sorted({*terms.hidden, *map(str, run.private), *folders})
        run.plan.terms = replace(terms, hidden=hidden)


@contextmanager
def begin(
    config: "Config", out: Path | None, wire: bool = False, margin: float | None = None
) -> Iterator[Run]:
    plan = make_plan(config, wire, margin)
    with closing(RunFolder.create(out)) as folder:
        run = Run(folder, plan, _matches(plan, folder), config.path, new=True)
        _hide(run)
        folder.write_plan(plan)
        yield run


@contextmanager
def take_up(path: Path, games: int | None) -> Iterator[Run]:
    with closing(RunFolder.reopen(path)) as folder:
        plan = folder.read_plan()
        plan.games = games or plan.games
        run = Run(folder, plan, _matches(plan, folder))
        most = max((match.tally.games for match in run.matches), default=0)
        if games and plan.rounds * round_size(plan.terms.rules.players) < most:
            raise BadInput(f"--games {games} is fewer than the {most:,} that a match already has")
        _hide(run)
        if games:
            folder.write_plan(plan)
        yield run


def _crew(run: Run, jobs: int | None, cluster: str | None) -> Crew:
    if not cluster:
        blocks = sum(-(-match.unclaimed // 2) for match in run.matches)
        return LocalCrew(max(1, min(jobs or usable_cores(), blocks)))
    if run.plan.wire:
        raise BadInput("--wire keeps transcripts on this machine, so it cannot go with --cluster")
    from arena._run.cluster import ClusterCrew

    return ClusterCrew(cluster, jobs, run.plan, run.private)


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


def play(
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
        crew = _crew(run, jobs, cluster)
        try:
            import trio  # late, so that the workers start up meanwhile

            from arena._run.runner import Runner

            runner = Runner(run.matches, crew, progressed)
            trio.run(runner.run, Preparation(run.plan.bots, run.plan.terms))
        finally:
            crew.close()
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
