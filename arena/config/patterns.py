"""Entries such as `entries/*`, which stand for all that they match."""

import glob
import os
import re
from pathlib import Path

from arena.config.botyaml import is_bot_yaml

_NOTES: tuple[str, ...] = (
    ".md",
    ".txt",
    ".yaml",
    ".yml",
    ".pdf",
    ".csv",
    ".part",
    ".crdownload",
    ".tmp",
)
_NOTES += ".rst", ".html", ".docx", ".xlsx", ".png", ".jpg"
_CLUTTER = "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "README", "LICENSE"


def is_pattern(text: str, base: Path) -> bool:
    """Whether it is a pattern. One with spaces must match something, or it is a command."""
    if not re.search(r"[*?[]", text) or os.path.lexists(base / os.path.expanduser(text)):
        return False
    return len(text.split()) == 1 or bool(matching(text, base))


def matching(pattern: str, base: Path) -> list[Path]:
    """What a pattern matches, without notes, clutter or the arena's own output."""
    found = (base / name for name in glob.glob(os.path.expanduser(pattern), root_dir=base))
    return sorted(
        {path.parent if is_bot_yaml(path.name) else path for path in found if _fits(path)}
    )


def _fits(path: Path) -> bool:
    if os.path.isdir(path):
        return path.name not in _CLUTTER and not is_output(path)
    return is_bot_yaml(path.name) or not (path.name in _CLUTTER or path.suffix.lower() in _NOTES)


def is_output(folder: Path) -> bool:
    """Whether it is the folder of a run or of a league."""
    return any(os.path.isfile(folder / name) for name in ("run.json", "league.json"))
