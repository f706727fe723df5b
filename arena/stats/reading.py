"""Read logs and run folders, and work out their standings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from arena.errors import BadInput
from arena.stats.caveats import commits_of, plan_caveats
from arena.stats.duel import judge_duel
from arena.stats.headlines import RunProgress
from arena.stats.sequential import SequentialTest
from arena.stats.standings import Standings, summarise
from arena.stats.tally import Tally
from arena.stats.tuning import judge_tuning
from arena.store.duplicates import SeenGames, alike_logs
from arena.store.logfile import LogFile, open_logs
from arena.store.plan import Plan, read_plan
from referee.formats.log import GameRecord
from referee.match.settings import MatchSettings
from referee.processes.system import command_line

Watcher: TypeAlias = Callable[[LogFile, GameRecord], None]


@dataclass(frozen=True)
class Results:
    standings: Standings
    tallies: list[Tally]


def _tally_alike(logs: list[LogFile], watch: Watcher | None, notes: list[str]) -> Iterator[Tally]:
    with closing(SeenGames()) if len(logs) > 1 else nullcontext() as seen:
        for number, log in enumerate(logs):
            tally = Tally(log.path, log.header)
            source = number
            practice = 0
            for record in log.games():
                if record.taken_back:
                    practice += 1
                    continue
                if seen and (first := seen.first_log_with(record, number)) != number:
                    tally.copies += 1
                    source = first
                    continue
                tally.add(record)
                if watch:
                    watch(log, record)
            if tally.copies:
                copies = f"{tally.copies:,} of the games in {log.path}"
                notes.append(f"{copies} are also in {logs[source].path}; they count once.")
            if practice:
                games = f"{practice:,} of the games in {log.path}"
                notes.append(f"A move was taken back in {games}, so no figure counts them.")
            if log.torn:
                notes.append(f"{log.path}, line {log.torn}: left out, because it is half written.")
            tally.flush()
            yield tally


def _plans_of(logs: Sequence[LogFile], paths: Sequence[Path]) -> Iterator[tuple[Path, Plan]]:
    """Yield the plan of each run that is given whole, as its folder or as all of its logs."""
    for folder in dict.fromkeys([*(log.path.parent for log in logs), *paths]):
        given = {log.path.name for log in logs if log.path.parent == folder}
        with suppress(BadInput, OSError):  # the logs need no plan
            plan = read_plan(folder)
            planned = {match.log.partition(".")[0] for match in plan.matches}  # none, in a tuning
            names = (log.name for log in folder.glob("*.jsonl*"))
            there = {
                name for name in names if not planned or name.partition(".jsonl")[0] in planned
            }
            if folder in paths or (there and given >= there):
                yield folder, plan


def _test_of(log: LogFile, plan: Plan | None) -> SequentialTest | None:
    """Return the test of a duel's log. Before version 0.3.0, only its plan had the terms."""
    terms = log.header.duel or plan
    if not (terms and terms.margin):
        return None
    return SequentialTest(terms.margin, log.header.bots[0], terms.no_worse)


def standings_of_run(plan: Plan, tallies: Sequence[Tally], warnings: Iterable[str]) -> Standings:
    """Return the standings of any run but a duel."""
    extent = RunProgress.of_plan(plan, tallies)
    if plan.tuned:
        return judge_tuning([bot.name for bot in plan.bots], plan.tuned, tallies, warnings, extent)
    return summarise(tallies, warnings, candidates=plan.swept, extent=extent)


def _extent_of_all(plans: Mapping[Path, Plan], tallies: Sequence[Tally]) -> RunProgress:
    extents = [
        RunProgress.of_plan(plan, (tally for tally in tallies if tally.path.parent == folder))
        for folder, plan in plans.items()
    ]
    return RunProgress(*map(sum, zip(*extents, strict=True)))


def read_results(paths: Sequence[Path], watch: Watcher | None = None) -> Results:
    """Read each log once, showing every game that counts to `watch`."""
    logs, notes = open_logs(paths)
    plans = dict(_plans_of(logs, paths))
    logs.sort(key=lambda log: log.path.parent not in plans)  # so that copies come second
    groups = alike_logs(logs)
    test = _test_of(groups[0][0], plans.get(groups[0][0].path.parent)) if len(groups) == 1 else None
    unfinished: dict[int, list[GameRecord]] = defaultdict(list)

    def on_game(log: LogFile, record: GameRecord) -> None:
        if test:
            unfinished[record.round].append(record)
            if len(unfinished[record.round]) == 2:
                test.add_round(unfinished.pop(record.round))
        if watch:
            watch(log, record)

    watcher = on_game if test else watch
    tallies = [tally for group in groups for tally in _tally_alike(group, watcher, notes)]
    for folder, plan in plans.items():
        notes += plan_caveats(plan, folder, (t for t in tallies if t.path.parent == folder))
        if plan.rated:
            rate = command_line("arena", "rate", "--logs", folder)
            notes.append(f"These figures count wins. `{rate}` rates the same games more closely.")
    played = [tally for tally in tallies if tally.games] or tallies
    folders = {tally.path.parent for tally in played} or set(paths)
    whole = plans.get(min(folders)) if len(folders) == 1 else None  # if just one run is read
    standings: Standings
    if test and len(played) == 1:
        settings = whole.settings if whole else MatchSettings()
        stopped = min(folders) if whole and played[0].logged < whole.match_games else None
        standings = judge_duel(played[0], test, notes, settings.max_faults, groups[0][0], stopped)
    elif whole:
        standings = standings_of_run(whole, played, notes)
    else:
        standings = summarise(tallies, notes, extent=_extent_of_all(plans, tallies))
    standings.commits = {
        bot: commit for plan in plans.values() for bot, commit in commits_of(plan).items()
    }
    return Results(standings, tallies)


def state_of_runs(logs: Sequence[LogFile], paths: Sequence[Path]) -> tuple[RunProgress, list[str]]:
    """Return the extent of any runs that these paths hold whole, and what to know of them."""
    plans = dict(_plans_of(logs, paths))
    planned = [log for log in logs if log.path.parent in plans]
    tallies = [tally for log in planned for tally in _tally_alike([log], None, [])]
    notes: list[str] = []
    for folder, plan in plans.items():
        notes += plan_caveats(plan, folder, (t for t in tallies if t.path.parent == folder))
    return _extent_of_all(plans, tallies), notes
