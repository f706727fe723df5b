"""Copying an entry in from a folder, a file or a git repository, without trusting it."""

from arena.entries.changes import changed_at, fingerprint_of, is_remote
from arena.entries.copying import (
    Copy,
    bot_in_copy,
    contents_of,
    copy_in,
    missing_from,
    outdate_built_files,
)
from arena.entries.failures import Setback, Unusable, assigning_blame
from arena.entries.kept import resolve, restore
from arena.entries.layout import STARTERS
from arena.entries.offer import Offer
from arena.entries.parts import install_command, is_installed, unmet_requirements

__all__ = [
    "STARTERS",
    "Copy",
    "Offer",
    "Setback",
    "Unusable",
    "assigning_blame",
    "bot_in_copy",
    "changed_at",
    "contents_of",
    "copy_in",
    "fingerprint_of",
    "install_command",
    "is_installed",
    "is_remote",
    "missing_from",
    "outdate_built_files",
    "resolve",
    "restore",
    "unmet_requirements",
]
