"""Open the logs and folders that a user names. A league's stands for its current matches."""

from collections.abc import Sequence
from pathlib import Path

from arena.errors import BadInput
from arena.league.folder import is_league
from arena.league.leaderboard import Leaderboard, LeagueStatus
from arena.league.names import organisers_names
from arena.stats.reading import Results, Watcher, read_results
from arena.store.logfile import LogFile, open_logs


def _logs_of(leaderboard: Leaderboard) -> list[LogFile]:
    """Return the logs of a league's table, with its entrants named as its organiser knows them."""
    names = organisers_names(leaderboard.status.league)
    return [LogFile(tally.path, names) for tally in leaderboard.current.values()]


def _league_logs(path: Path) -> list[LogFile]:
    if not (logs := _logs_of(Leaderboard(LeagueStatus.read(path)))):
        raise BadInput(f"the league in {path} has no games in its table yet")
    return logs


def _with_leagues_opened(paths: Sequence[Path]) -> list[Path]:
    found = []
    for path in paths:
        found += [log.path for log in _league_logs(path)] if is_league(path) else [path]
    return found


def logs_at(paths: Sequence[Path]) -> tuple[list[LogFile], list[str]]:
    """Return the logs at these paths, and a sentence on each one left out."""
    if len(paths) == 1 and is_league(paths[0]):
        return _league_logs(paths[0]), []
    return open_logs(_with_leagues_opened(paths))


def results_at(paths: Sequence[Path], watch: Watcher | None = None) -> Results:
    """Return the standings of these paths, with every game that counts shown to `watch`."""
    if len(paths) > 1 or not is_league(paths[0]):
        return read_results(_with_leagues_opened(paths), watch)
    leaderboard = Leaderboard(LeagueStatus.read(paths[0]))
    if watch:
        for log in _logs_of(leaderboard):
            for record in log.games():
                watch(log, record)
    return Results(
        leaderboard.standings(), leaderboard.tallies(organisers_names(leaderboard.status.league))
    )
