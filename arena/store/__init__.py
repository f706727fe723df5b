"""This package keeps run folders and their plans, and reads, repairs and merges logs."""

from arena.store.answers import AnswerFiles
from arena.store.botfiles import files_in, link_target, named_files, walk
from arena.store.duplicates import SeenGames, alike_logs, distinct_games
from arena.store.durable import sync, write_atomically
from arena.store.folder import RUNS, FolderInUse, RunFolder
from arena.store.logfile import (
    EmptyLog,
    LogFile,
    NumberSet,
    dropped_games_of,
    dropped_log_path,
    is_gzipped,
    named_bot,
    open_log,
    open_logs,
    read_lines,
    size_of,
)
from arena.store.matchlog import append_to_log, drop_conceded_games, recover_log
from arena.store.moving import follow_move
from arena.store.plan import MatchRecord, Plan, read_plan, slug
from arena.store.records import BotRecord
from arena.store.stored import Stored
from arena.store.vault import Vault
from arena.store.versions import (
    VersionWatch,
    commands_of,
    digest_of_file,
    short_digest,
    version_of,
    version_of_files,
)
from arena.store.withheld import (
    is_safe,
    overridden_variables,
    recall,
    with_each_text,
    with_yaml,
    withhold,
)

__all__ = [
    "RUNS",
    "AnswerFiles",
    "BotRecord",
    "EmptyLog",
    "FolderInUse",
    "LogFile",
    "MatchRecord",
    "NumberSet",
    "Plan",
    "RunFolder",
    "SeenGames",
    "Stored",
    "Vault",
    "VersionWatch",
    "alike_logs",
    "append_to_log",
    "commands_of",
    "digest_of_file",
    "distinct_games",
    "drop_conceded_games",
    "dropped_games_of",
    "dropped_log_path",
    "files_in",
    "follow_move",
    "is_gzipped",
    "is_safe",
    "link_target",
    "named_bot",
    "named_files",
    "open_log",
    "open_logs",
    "overridden_variables",
    "read_lines",
    "read_plan",
    "recall",
    "recover_log",
    "short_digest",
    "size_of",
    "slug",
    "sync",
    "version_of",
    "version_of_files",
    "walk",
    "with_each_text",
    "with_yaml",
    "withhold",
    "write_atomically",
]
