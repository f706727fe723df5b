"""Which files and folders are no part of a bot.

A bot's version is made from what is left, so nothing may be added to `is_clutter` or `is_scratch`.
"""

import os
from pathlib import Path

_CLUTTER = "__MACOSX", ".DS_Store", "__pycache__", ".git", "Thumbs.db", "desktop.ini"
_SCRATCH = ".jsonl", ".log", ".html", ".swp"
_DOCUMENTS = {".md", ".txt", ".rst", ".html", ".pdf", ".docx", ".xlsx", ".csv", ".png", ".jpg"}
_SETTINGS_AND_DOWNLOADS = {".yaml", ".yml", ".part", ".crdownload", ".tmp"}
ENVIRONMENT_MARK = "pyvenv.cfg"  # the file that every virtual environment has at its top


def is_clutter(name: str) -> bool:
    """Return whether a file or folder of this name is left by a tool, wherever it lies."""
    return name in _CLUTTER or name.startswith("._")


def is_output(folder: Path) -> bool:
    """Return whether it is the folder of a run or of a league."""
    return any(os.path.isfile(folder / name) for name in ("run.json", "league.json"))


def is_environment(folder: Path) -> bool:
    return os.path.isfile(folder / ENVIRONMENT_MARK)


def is_scratch(path: Path) -> bool:
    """Return whether it is a kind of file that changes while the bot itself does not."""
    if path.is_dir():
        hidden = path.name.startswith(".") or not os.access(path, os.R_OK | os.X_OK)
        return hidden or is_environment(path)
    return path.suffix in _SCRATCH or path.name == "run.json"


def is_no_entry(path: Path) -> bool:
    """Return whether it is the kind of thing that lies among entries without being one."""
    if is_clutter(path.name) or path.name in ("README", "LICENSE"):
        return True
    if os.path.isdir(path):
        return is_output(path)
    return path.suffix.lower() in _DOCUMENTS | _SETTINGS_AND_DOWNLOADS
