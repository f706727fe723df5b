"""Which files make up a bot."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from arena.config import is_output

_CLUTTER = "__MACOSX", ".DS_Store", "__pycache__", ".git", "Thumbs.db", "desktop.ini"
_SCRATCH = ".jsonl", ".log", ".html", ".swp"
_NO_PART_OF_A_BOT = "run.json", "league.json", "pyvenv.cfg"  # nor is a folder with one of these


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is left by a tool, and is never part of a bot."""
    return name in _CLUTTER or name.startswith("._")


def is_scratch(path: Path) -> bool:
    """Whether it is the kind of thing that changes in a working folder while the bot does not."""
    if path.is_dir():
        hidden = path.name.startswith(".") or not os.access(path, os.R_OK | os.X_OK)
        return hidden or os.path.isfile(path / "pyvenv.cfg")
    return path.suffix in _SCRATCH or path.name == "run.json"


def walk(folder: Path, left_out: Callable[[Path], bool] = lambda _: False) -> Iterator[Path]:
    """A bot's files and links, in order. No link is followed."""
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or left_out(path):
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir() and not is_output(path):
            yield from walk(path, left_out)


def named_files(folder: str, words: Iterable[str]) -> Iterator[Path]:
    """The files that the words of a command name."""
    for word in dict.fromkeys(words):
        if os.path.isfile(path := os.path.normpath(os.path.join(folder, word))):
            yield Path(path)


def link_target(link: Path, folder: Path) -> str:
    """Where a link leads, in a form that stays true when its folder is copied."""
    target = Path(os.path.normpath(link.parent / link.readlink()))
    return os.path.relpath(target, link.parent) if target.is_relative_to(folder) else str(target)


def files_in(folder: Path, through_links: bool = False) -> Iterator[Path]:
    """The files to ship to a cluster: all but hidden ones, caches, environments and runs."""
    entered = set()
    for parent, folders, names in os.walk(folder, followlinks=through_links):
        if (real := os.path.realpath(parent)) in entered:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name != "__pycache__"
            and not any(Path(parent, name, sign).exists() for sign in _NO_PART_OF_A_BOT)
        )
        for name in sorted(names):
            if not name.startswith(".") and name != "run.json" and Path(parent, name).is_file():
                yield Path(parent, name)
