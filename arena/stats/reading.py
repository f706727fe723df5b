"""From logs and run folders on disk to their standings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from arena.errors import BadInput
from arena.stats.caveats import plan_caveats
from arena.stats.ranking import Measure
from arena.stats.standings import Standings, summarise
from arena.stats.tally import Tally
from arena.store import LogFile, SeenGames, alike_logs, open_logs, read_plan
from referee.formats import GameRecord

Watcher: TypeAlias = Callable[[LogFile, GameRecord], None]


@dataclass(frozen=True)
class Results:
    standings: Standings
    tallies: list[Tally]


def _tally_alike(logs: list[LogFile], watch: Watcher | None, notes: list[str]) -> Iterator[Tally]:
    with closing(SeenGames()) if len(logs) > 1 else nullcontext() as seen:
        for number, log in enumerate(logs):
            tally, source = Tally(log.path, log.header), number
            for record in log.games():
                if seen and (first := seen.first_log_with(record, number)) != number:
                    tally.copies, source = tally.copies + 1, first
                    continue
                tally.add(record)
                if watch:
                    watch(log, record)
            if tally.copies:
                copies = f"{tally.copies:,} of the games in {log.path}"
                notes.append(f"{copies} are also in {logs[source].path}; they count once.")
            if log.torn:
                notes.append(f"{log.path}, line {log.torn}: left out, because it is half written.")
            tally.flush()
            yield tally


def read_results(paths: Sequence[Path], watch: Watcher | None = None) -> Results:
    """Read each log once, showing every game that counts to `watch`."""
    logs, notes = open_logs(paths)
    tallies = [tally for group in alike_logs(logs) for tally in _tally_alike(group, watch, notes)]
    measure, candidates = None, []
    for folder in dict.fromkeys(paths):
        with suppress(BadInput, OSError):  # the logs need no plan
            plan = read_plan(folder)
            notes += plan_caveats(plan, folder, (t for t in tallies if t.path.parent == folder))
            candidates = plan.candidates if len(set(paths)) == 1 else []
            if plan.margin is not None and len(tallies) == 1:
                measure = Measure.WIN_RATE
    return Results(summarise(tallies, notes, measure, candidates), tallies)
