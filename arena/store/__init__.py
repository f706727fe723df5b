"""What is kept on disk: run folders, their plans, and reading, mending and merging logs."""

from arena.store.botfiles import VersionWatch, files_in, version_of, version_then
from arena.store.duplicates import SeenGames, alike_logs, distinct_games
from arena.store.folder import RUNS, RunFolder, read_plan, write_whole
from arena.store.logfile import (
    EmptyLog,
    LogFile,
    NumberSet,
    is_gzipped,
    named_bot,
    open_log,
    open_logs,
    read_lines,
)
from arena.store.matchlog import append_to_log, recover_log
from arena.store.moving import follow_move
from arena.store.plan import RUN_FORMAT, RUN_VERSION, Pairing, Plan, slug

__all__ = [
    "RUNS",
    "RUN_FORMAT",
    "RUN_VERSION",
    "EmptyLog",
    "LogFile",
    "NumberSet",
    "Pairing",
    "Plan",
    "RunFolder",
    "SeenGames",
    "VersionWatch",
    "alike_logs",
    "append_to_log",
    "distinct_games",
    "files_in",
    "follow_move",
    "is_gzipped",
    "named_bot",
    "open_log",
    "open_logs",
    "read_lines",
    "read_plan",
    "recover_log",
    "slug",
    "version_of",
    "version_then",
    "write_whole",
]
