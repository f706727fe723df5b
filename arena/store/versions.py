"""Work out a bot's version: one digest of its files and commands.

A league's cards and the names of its logs are made from it, so it must never change.
"""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from arena.config.botyaml import from_folder
from arena.config.ignored import is_scratch
from arena.errors import BadInput
from arena.store.botfiles import link_target, named_files, walk
from bots.house import house_version
from referee.match.settings import BotSpec

_HUGE = 256 << 20  # bytes


def short_digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=6).hexdigest()


def commands_of(
    folder: str, run: Sequence[str], build: Sequence[str], env: Mapping[str, str]
) -> object:
    """Return the part of a version that a config gives. What `bot.yaml` says is in the files."""
    words = [word.removeprefix(folder + os.sep) for word in (*run, "", *build)]
    return words, sorted(env.items())


def digest_of_file(file: Path) -> str:
    if file.is_symlink():
        return f"link to {file.readlink()}"
    with file.open("rb") as data:
        return hashlib.file_digest(data, "sha256").hexdigest()


def version_of_files(
    folder: Path,
    files: Iterable[Path],
    outside: Iterable[Path],
    commands: object,
    contents: Callable[[Path], str] = digest_of_file,
) -> str:
    """Return the version of a bot with `files` in `folder`, and some `outside` it."""
    own = [(Path(os.path.relpath(file, folder)).as_posix(), contents(file)) for file in files]
    return short_digest([own, list(map(contents, outside)), commands])


@lru_cache(maxsize=1 << 16)
def _contents_as_of(file: Path, size: int, modified_ns: int, changed_ns: int) -> str:
    return digest_of_file(file.resolve()) if size <= _HUGE else f"{size} bytes at {modified_ns}"


def _remembered_contents(file: Path) -> str:
    """Return a file's digest, which is taken again only once the file changes."""
    try:
        found = file.stat()
        return _contents_as_of(file, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
    except OSError:
        return "unreadable"


def _behind_links(files: Iterable[Path], folder: Path) -> Iterator[Path]:
    """Yield the files outside the folder to which links among these lead."""
    for target in (Path(os.path.realpath(file)) for file in files if file.is_symlink()):
        if not target.is_relative_to(folder):
            yield from filter(
                Path.is_file, walk(target, is_scratch) if target.is_dir() else [target]
            )


def _folder_version(bot: BotSpec) -> str:
    folder = Path(bot.dir)
    build = bot.build
    env = bot.env
    with suppress(BadInput, ValueError):
        own = from_folder(folder)
        build = [] if build == own.build else build
        env = dict(env.items() - own.env.items())
    files: list[Path] = []
    outside: list[Path] = []
    with suppress(OSError):  # it is being changed, and the next look will see the rest
        files.extend(walk(folder, is_scratch))
        outside.extend(_behind_links(files, folder))

    def contents(file: Path) -> str:
        if file.is_symlink() and file.is_relative_to(folder):
            return f"link to {link_target(file, folder)}"  # as in a league's copy
        return _remembered_contents(file)

    return version_of_files(folder, files, outside, commands_of(bot.dir, [], build, env), contents)


def version_of(bot: BotSpec) -> str:
    """Return the version of a bot that plays from where it lies, as it is now."""
    if bot.partner:
        return "+".join(map(version_of, bot.members))
    if bot.kind == "house":
        return house_version(bot.run[-1])
    if bot.model:
        return bot.model.version
    if bot.origin:
        return bot.origin.version
    if bot.kind == "folder":
        return _folder_version(bot)
    folder = Path(bot.dir)
    named = list(named_files(bot.dir, [*bot.run, *bot.build]))
    own = {file for file in named if file.is_relative_to(folder)}
    inside = sorted(own, key=lambda file: file.parts)
    outside = [file for file in named if file not in inside]
    commands = commands_of(bot.dir, bot.run, bot.build, bot.env)
    return version_of_files(folder, inside, outside, commands, _remembered_contents)


class VersionWatch:
    """Tracks bots' versions through a run, spending at most a fiftieth of the time on each."""

    def __init__(self, version: Callable[[BotSpec], str] = version_of) -> None:
        self._version = version
        self._known: dict[str, str] = {}
        self._next_look: dict[str, float] = {}

    def __call__(self, bot: BotSpec) -> str:
        if bot.version:
            return bot.version
        if (began := time.monotonic()) >= self._next_look.get(bot.name, 0):
            self._known[bot.name] = self._version(bot)
            self._next_look[bot.name] = began + min(50 * (time.monotonic() - began), 10)
        return self._known[bot.name]
