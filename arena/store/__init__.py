"""What is kept on disk: run folders, their plans, and reading, mending and merging logs."""

from arena.store.botfiles import files_in, fingerprint
from arena.store.folder import RUNS, RunFolder
from arena.store.logfile import LogFile, NumberSet, open_log, open_logs
from arena.store.matchlog import append_to_log, recover_log
from arena.store.plan import RUN_FORMAT, RUN_VERSION, Pairing, Plan, slug

__all__ = [
    "RUNS",
    "RUN_FORMAT",
    "RUN_VERSION",
    "LogFile",
    "NumberSet",
    "Pairing",
    "Plan",
    "RunFolder",
    "append_to_log",
    "files_in",
    "fingerprint",
    "open_log",
    "open_logs",
    "recover_log",
    "slug",
]
