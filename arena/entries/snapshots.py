"""Take a snapshot of any source: a copy that can play, and the id of its version."""

import os
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from arena.config.entry import Entry, Kind
from arena.config.inplace import in_place
from arena.entries.failures import classify_os_errors
from arena.entries.git import Revision
from arena.entries.layout import PAIRED, is_binary, own_bot, top_of
from arena.entries.sources import Source
from arena.store.botfiles import named_files, walk
from arena.store.versions import digest_of_file, short_digest
from referee.match.settings import BotSpec
from referee.processes.system import is_path

_BUILT = ".o", ".obj", ".a", ".so", ".exe", ".class", ".jar", ".rlib", ".wasm"
_LONG_AGO = 946_684_800  # the year 2000


@dataclass(frozen=True)
class Snapshot:
    """An entry's files at one moment, copied and not yet built."""

    folder: Path
    version: str
    bot: BotSpec  # as it is built and run in that folder
    contents: str  # a digest that leaves out the files' names; empty for a house bot
    revision: Revision | None  # if it came from a repository
    submodules: list[str]  # that were left out


def snapshot(source: Source, folder: Path, private: Container[Path] = ()) -> Snapshot:
    """Copy a source to a new folder, without anything `private`, and run nothing of it.

    Raises `InvalidEntry` or `HostError`.
    """
    with classify_os_errors():
        folder.mkdir()
        folder = folder.resolve()
        copied = source.copy_to(folder, private)
        bot = _bot_in(source.entry, folder)
        _outdate_built_files(bot)
        contents = _contents_of(bot, source.commands)
    return Snapshot(folder, copied.version, bot, contents, copied.revision, copied.submodules)


def _bot_in(entry: Entry, copy: Path) -> BotSpec:
    """Work out how to build and run an entry's copy. Any name in its bot.yaml is ignored."""
    if entry.kind is Kind.PAIR:
        first, second = map(_bot_in, entry.members, (copy / half for half in PAIRED))
        return replace(first, name=entry.name, partner=second)
    if entry.kind in (Kind.HOUSE, Kind.MODEL):
        return replace(in_place(entry), name=entry.name)
    top = top_of(entry, copy)
    if entry.run:
        run = [_in_copy(word, entry) for word in entry.run]
        build = [_in_copy(word, entry) for word in entry.build]
        return BotSpec(entry.name, run, str(top), build, entry.env, entry.limits, kind="folder")
    own = own_bot(top, copy)
    build = entry.build or own.build
    env = own.env | entry.env
    return replace(own, name=entry.name, build=build, env=env, limits=entry.limits)


def _in_copy(word: str, entry: Entry) -> str:
    path = Path(os.path.normpath(os.path.join(entry.place, word)))
    if not is_path(word) or entry.kind is not Kind.COMMAND or not os.path.isfile(path):
        return word
    if path.is_relative_to(entry.place):
        return f"./{path.relative_to(entry.place).as_posix()}"
    return str(path)


def _outdate_built_files(bot: BotSpec) -> None:
    """Make whatever a copy's build may have made older than its source, so that it is made again.

    An author's own binary may be stale, or for another machine, whatever its date says.
    """
    for member in bot.members:
        if member.build:
            started = set(named_files(member.dir, member.run))
            for file in walk(Path(member.dir)):
                if not file.is_symlink():
                    if file in started or file.suffix in _BUILT or is_binary(file):
                        os.utime(file, (_LONG_AGO, _LONG_AGO))
                    elif file.stat().st_mtime <= _LONG_AGO:  # as some tools date all that they pack
                        os.utime(file, (_LONG_AGO + 1, _LONG_AGO + 1))


def _contents_of(bot: BotSpec, commands: object) -> str:
    folders = [Path(member.dir) for member in bot.members if member.has_files]
    files = (file for folder in folders for file in walk(folder) if not file.is_symlink())
    own = [file for file in files if file.suffix not in (".yaml", ".yml") and file.name[0] != "."]
    digests = sorted(digest_of_file(file) for file in own)
    return short_digest([digests, commands]) if digests else ""
