"""Copying an entry in from a folder, a zip file or a git repository, without trusting it."""

from arena.entries.copying import bot_in_copy, copy_in, fingerprint_of
from arena.entries.unpacking import Unusable

__all__ = ["Unusable", "bot_in_copy", "copy_in", "fingerprint_of"]
