"""This package copies an entry from a folder, a file or a git repository, without trusting it."""

from arena.entries.cached_copies import origin_of, resolve, restore
from arena.entries.failures import HostError, InvalidEntry, classify_os_errors, problem_of
from arena.entries.layout import STARTERS
from arena.entries.missing_parts import (
    install_command,
    is_installed,
    missing_from,
    unmet_requirements,
)
from arena.entries.snapshots import Snapshot, snapshot
from arena.entries.sources import Source, source_of
from arena.entries.tools import InstalledTools

__all__ = [
    "STARTERS",
    "HostError",
    "InstalledTools",
    "InvalidEntry",
    "Snapshot",
    "Source",
    "classify_os_errors",
    "install_command",
    "is_installed",
    "missing_from",
    "origin_of",
    "problem_of",
    "resolve",
    "restore",
    "snapshot",
    "source_of",
    "unmet_requirements",
]
