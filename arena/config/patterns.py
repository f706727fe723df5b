"""Expand entries such as `entries/*`, which stand for all that they match."""

import glob
import os
import re
from pathlib import Path

from arena.config.botyaml import is_bot_yaml
from arena.config.ignored import is_no_entry


def is_pattern(text: str, base: Path) -> bool:
    """Return whether the text is a pattern.

    One with spaces must match something, or it is a command.
    """
    if not re.search(r"[*?[]", text) or os.path.lexists(base / os.path.expanduser(text)):
        return False
    return len(text.split()) == 1 or bool(matching(text, base))


def matching(pattern: str, base: Path) -> list[Path]:
    """Return what a pattern matches, without notes, clutter or the arena's own output."""
    found = (base / name for name in glob.glob(os.path.expanduser(pattern), root_dir=base))
    wanted = (path for path in found if is_bot_yaml(path.name) or not is_no_entry(path))
    return sorted({path.parent if is_bot_yaml(path.name) else path for path in wanted})
