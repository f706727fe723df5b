"""Which files make up a bot."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from arena.config.ignored import is_clutter, is_environment, is_output


def walk(folder: Path, left_out: Callable[[Path], bool] = lambda _: False) -> Iterator[Path]:
    """Yield a bot's files and links, in order. No link is followed."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name):  # with case, on any system
        if is_clutter(path.name) or left_out(path):
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir() and not is_output(path):
            yield from walk(path, left_out)


def named_files(folder: str, words: Iterable[str]) -> Iterator[Path]:
    """Return the files that the words of a command name."""
    for word in dict.fromkeys(words):
        if os.path.isfile(path := os.path.normpath(os.path.join(folder, word))):
            yield Path(path)


def link_target(link: Path, folder: Path) -> str:
    """Return where a link leads, in a form that stays true when its folder is copied."""
    target = Path(os.path.normpath(link.parent / link.readlink()))
    return os.path.relpath(target, link.parent) if target.is_relative_to(folder) else str(target)


def files_in(folder: Path) -> Iterator[Path]:
    """List the files to ship to a cluster: all but hidden ones, clutter, environments and runs."""

    def is_shipped(path: Path) -> bool:
        is_hidden = path.name.startswith(".") or path.name == "run.json"
        return not (is_hidden or is_clutter(path.name) or is_environment(path) or is_output(path))

    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if is_shipped(Path(parent, name)))
        files = (Path(parent, name) for name in sorted(names))
        yield from (file for file in files if is_shipped(file) and file.is_file())
