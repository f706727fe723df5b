"""From logs and run folders on disk to their standings."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from arena.errors import BadInput
from arena.stats.caveats import commits_of, plan_caveats
from arena.stats.duel import judge_duel
from arena.stats.sequential import SequentialTest
from arena.stats.standings import Standings, summarise
from arena.stats.tally import Tally
from arena.stats.tuning import judge_tuning
from arena.store import LogFile, Plan, SeenGames, alike_logs, open_logs, read_plan
from referee.formats import GameRecord

Watcher: TypeAlias = Callable[[LogFile, GameRecord], None]


@dataclass(frozen=True)
class Results:
    standings: Standings
    tallies: list[Tally]


def _tally_alike(logs: list[LogFile], watch: Watcher | None, notes: list[str]) -> Iterator[Tally]:
    with closing(SeenGames()) if len(logs) > 1 else nullcontext() as seen:
        for number, log in enumerate(logs):
            tally, source, practice = Tally(log.path, log.header), number, 0
            for record in log.games():
                if record.taken_back:
                    practice += 1
                    continue
                if seen and (first := seen.first_log_with(record, number)) != number:
                    tally.copies, source = tally.copies + 1, first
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
    """The plan of each run that is given whole, as its folder or as all of its logs."""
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
    """The test of a duel's log. Before version 0.3.0, only its plan had the terms."""
    terms = log.header.duel or plan
    if not (terms and terms.margin):
        return None
    return SequentialTest(terms.margin, log.header.bots[0], terms.no_worse)


def read_results(paths: Sequence[Path], watch: Watcher | None = None) -> Results:
    """Read each log once, showing every game that counts to `watch`."""
    logs, notes = open_logs(paths)
    plans = dict(_plans_of(logs, paths))
    folders = {log.path.parent for log in logs} or set(paths)
    whole = plans.get(min(folders)) if len(folders) == 1 else None  # if just one run is read
    test = _test_of(logs[0], whole) if len(logs) == 1 else None
    unfinished: dict[int, list[GameRecord]] = defaultdict(list)

    def see(log: LogFile, record: GameRecord) -> None:
        if test:
            unfinished[record.round].append(record)
            if len(unfinished[record.round]) == 2:
                test.add_round(unfinished.pop(record.round))
        if watch:
            watch(log, record)

    groups, watcher = alike_logs(logs), see if test else watch
    tallies = [tally for group in groups for tally in _tally_alike(group, watcher, notes)]
    for folder, plan in plans.items():
        notes += plan_caveats(plan, folder, (t for t in tallies if t.path.parent == folder))
        if plan.rated:
            rate = shlex.join(["arena", "rate", "--logs", str(folder)])
            notes.append(f"These figures count wins. `{rate}` rates the same games more closely.")
    standings: Standings
    if test:
        standings = judge_duel(tallies[0], test, notes)
    elif whole and whole.tuned:
        standings = judge_tuning(whole.tuned, tallies, notes)
    else:
        standings = summarise(tallies, notes, candidates=whole.swept if whole else {})
    standings.commits = {
        bot: commit for plan in plans.values() for bot, commit in commits_of(plan).items()
    }
    return Results(standings, tallies)
