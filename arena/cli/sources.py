"""What a DIR_OR_LOG stands for. A league's folder stands for the matches of its table."""

from collections.abc import Sequence
from pathlib import Path

from arena.errors import BadInput
from arena.league import LeagueStatus, LeagueTable, is_league
from arena.stats import Results, Watcher, read_results
from arena.store import LogFile, open_logs


def _with_leagues_opened(paths: Sequence[Path]) -> list[Path]:
    found = []
    for path in paths:
        logs = (
            [t.path for t in LeagueTable(LeagueStatus.read(path)).tallies]
            if is_league(path)
            else [path]
        )
        if not logs:
            raise BadInput(f"the league in {path} has no games in its table yet")
        found += logs
    return found


def logs_at(paths: Sequence[Path]) -> tuple[list[LogFile], list[str]]:
    """The logs at these paths, and a sentence on each one left out."""
    return open_logs(_with_leagues_opened(paths))


def results_at(paths: Sequence[Path], watch: Watcher | None = None) -> Results:
    """The standings of these paths, with every game that counts shown to `watch`."""
    if len(paths) > 1 or not is_league(paths[0]):
        return read_results(_with_leagues_opened(paths), watch)
    table = LeagueTable(LeagueStatus.read(paths[0]))
    if watch:
        for log in (LogFile(tally.path) for tally in table.tallies):
            for record in log.games():
                watch(log, record)
    return Results(table.standings(), table.tallies)
