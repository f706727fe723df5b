"""Copying an entry in from a folder, a zip file or a git repository, without trusting it."""

from arena.entries.copying import copy_in, entrant_of, stamp_of
from arena.entries.unpacking import Unusable

__all__ = ["Unusable", "copy_in", "entrant_of", "stamp_of"]
