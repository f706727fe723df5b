"""Copying an entry in from a folder, a file or a git repository, without trusting it."""

from arena.entries.copying import (
    Copy,
    bot_in_copy,
    copy_in,
    fingerprint_of,
    missing_from,
    outdate_built_files,
)
from arena.entries.failures import Setback, Unusable, assigning_blame
from arena.entries.layout import STARTERS
from arena.entries.parts import install_command, is_installed, unmet_requirements

__all__ = [
    "STARTERS",
    "Copy",
    "Setback",
    "Unusable",
    "assigning_blame",
    "bot_in_copy",
    "copy_in",
    "fingerprint_of",
    "install_command",
    "is_installed",
    "missing_from",
    "outdate_built_files",
    "unmet_requirements",
]
