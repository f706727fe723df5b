"""Begin, resume and play runs, for both the commands and the API."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from arena.config.config import Config, Overrides
from arena.entries.cached_copies import restore
from arena.errors import ArenaError, BadInput
from arena.stats.caveats import commits_of, plan_caveats
from arena.stats.duel import judge_duel
from arena.stats.headlines import RunProgress
from arena.stats.reading import standings_of_run
from arena.stats.standings import Standings
from arena.store.folder import RUNS, RunFolder
from arena.store.logfile import LogFile
from arena.store.moving import follow_move
from arena.store.plan import Plan, read_plan
from arena.store.vault import Vault
from arena.store.versions import VersionWatch, version_of
from arena.store.withheld import recall, with_yaml
from arena.tournament.events import RunnerEvent, Scheduled
from arena.tournament.formats.fixed import DuelFormat
from arena.tournament.ledger import FolderOptions, Ledgers, MatchLedger
from arena.tournament.models import CALLS, ModelCalls, ready_to_resume
from arena.tournament.planning import format_of, make_plan
from arena.tournament.pool import open_pool
from arena.tournament.runner import Runner
from referee.match.settings import BotSpec
from referee.processes.system import usable_cores

_MOST_WAITING_JOBS = 16


class Run:
    def __init__(self, folder: RunFolder, plan: Plan, config_file: Path | None = None) -> None:
        """Open a run, reading and repairing any logs that the folder holds."""
        self.folder = folder
        self.plan = plan
        self.started = False  # whether its bots have been built and greeted
        # These may hold the seed, or show a deal's other hands.
        self._private = [path.resolve() for path in (folder.path, RUNS, config_file) if path]
        if sandbox := plan.settings.sandbox:
            folders = (bot.dir for bot in plan.members if bot.has_files)
            hidden = sorted({*sandbox.hidden, *map(str, self._private), *folders})
            plan.settings = replace(plan.settings, sandbox=replace(sandbox, hidden=hidden))
        self.models = ModelCalls(plan, folder.path)
        plan.settings = replace(plan.settings, calls=str(folder.path.absolute() / CALLS))
        self.format = format_of(plan)
        # In a duel or a tuning, what has been logged has decided what was played next.
        options = FolderOptions(
            plan.wire, answers=True, concessions=bool(plan.margin or plan.tuned)
        )
        self._ledgers = Ledgers(folder.path, plan.seed, options)
        self._ledgers.catch_up(self.format)

    @property
    def matches(self) -> list[MatchLedger]:
        return list(self._ledgers)

    @property
    def games(self) -> int:
        return sum(match.tally.games for match in self.matches)

    @property
    def halts(self) -> list[str]:
        """Return why each match that could not go on was left."""
        return [match.halted for match in self.matches if match.halted]

    def logs(self) -> list[LogFile]:
        return [LogFile(match.path) for match in self.matches if match.tally.games]

    def warnings(self) -> list[str]:
        """Say what its bots lack, and what it has yet to play."""
        tallies = [match.tally for match in self.matches]
        return [
            *plan_caveats(self.plan, self.folder.path, tallies),
            *(f"{halt.splitlines()[0]}." for halt in self.halts),
        ]

    def changed_bots(self) -> list[BotSpec]:
        """List the bots that are not what they were when their games so far were played."""
        played: dict[str, set[str]] = defaultdict(set)
        for match in self.matches:
            for name, side in match.tally.sides.items():
                played[name] |= side.versions
            for name, version in match.answers.versions() if match.answers else ():
                played[name].add(version)
        known = (bot for bot in self.plan.bots if played[bot.name] and not self.plan.tuned)
        return [bot for bot in known if self._version_of(bot) not in played[bot.name]]

    def extent(self) -> RunProgress:
        return RunProgress.of_plan(self.plan, (match.tally for match in self.matches))

    def standings(self) -> Standings:
        tallies = [match.tally for match in self.matches]
        standings: Standings
        if isinstance(self.format, DuelFormat):
            max_faults = self.plan.settings.max_faults
            log = next(iter(self.logs()), None)
            unfinished = self.folder.path if tallies[0].logged < self.plan.match_games else None
            standings = judge_duel(
                tallies[0], self.format.test, self.warnings(), max_faults, log, unfinished
            )
        else:
            standings = standings_of_run(self.plan, tallies, self.warnings())
        standings.commits = commits_of(self.plan)
        return standings

    async def play(
        self,
        jobs: int | None = None,
        cluster: str | None = None,
        listen: Callable[[RunnerEvent], None] = lambda event: None,
    ) -> None:
        """Play what is left."""
        if cluster and self.plan.wire:
            raise BadInput(
                "--wire keeps transcripts on this machine, so it cannot go with --cluster"
            )

        def on_event(event: RunnerEvent) -> None:
            self.started |= isinstance(event, Scheduled)
            listen(event)

        if self.models and not (jobs or cluster):  # their jobs mostly wait, and need no core each
            jobs = max(usable_cores(), min(len(self.models), _MOST_WAITING_JOBS))
        pool = open_pool(jobs, cluster, self._private, self.folder.path)
        versions = VersionWatch(self._version_of)
        try:
            await Runner(self._ledgers, pool, on_event, versions=versions).play(self.format)
        finally:
            if self.started:
                self.models.write_records()
        for match in self.matches:
            match.discard_answers()
            if match.answers:
                match.answers.remove_if_empty()

    def saved_answers(self) -> int:
        """Count the answers that are saved from games which are not yet logged."""
        if not (self.folder.path / "answers").exists():
            return 0
        return sum(match.answers.count() for match in self.matches if match.answers)

    def _version_of(self, bot: BotSpec) -> str:
        """Return a bot's version.

        In a run from before 0.3.0, it keeps the name that its logs use.
        """
        version = version_of(bot)
        if self.plan.release or bot.kind == "house":
            return version
        if bot.name not in self.plan.renamed:
            sides = (match.tally.sides.get(bot.name) for match in self.matches)
            logged = min(
                (each for side in sides if side for each in side.versions), default=version
            )
            self.plan.renamed[bot.name] = version, logged
            self.folder.write_plan(self.plan)
        resumed, logged = self.plan.renamed[bot.name]
        return logged if version == resumed else version


@contextmanager
def begin(config: Config, out: Path | None, wire: bool = False) -> Iterator[Run]:
    """Begin a new run. If it turns out that it cannot start, it leaves no folder behind."""
    plan = make_plan(config, wire)
    with closing(RunFolder.create(out)) as folder:
        run = Run(folder, plan, config.path)
        try:
            folder.write_plan(plan)
            yield run
        except (ArenaError, OSError):
            if not run.started:
                folder.abandon()
            raise


@contextmanager
def resume(
    path: Path, games: int | None, sandbox: bool | None = None, budget: float | None = None
) -> Iterator[Run]:
    """Reopen an earlier run, and extend it to this many `games` a match if they are given."""
    with closing(RunFolder.reopen(path)) as folder:
        plan = read_plan(path)
        plan.bots = [recall(bot, Vault()).with_each(restore) for bot in plan.bots]
        follow_move(plan, path)
        resumable = partial(ready_to_resume, budget=budget)
        plan.bots = [with_yaml(bot).with_each(resumable) for bot in plan.bots]
        if budget is not None and not any(bot.model for bot in plan.members):
            raise BadInput("--budget is for language models, and this run has none")
        plan.settings = Overrides(sandbox=sandbox).applied_to(plan.settings)
        if plan.tuned and games not in (None, plan.games):
            raise BadInput(
                "a tuning's games are shared out when it begins, so --games cannot change"
            )
        plan.games = games or plan.games
        run = Run(folder, plan)
        most = max((match.tally.games for match in run.matches), default=0)
        if games and not plan.tuned and plan.match_games < most:
            raise BadInput(f"--games {games} is fewer than the {most:,} that a match already has")
        if games or budget is not None:
            folder.write_plan(plan)
        yield run
