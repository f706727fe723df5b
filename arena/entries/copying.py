"""From an entry to a copy that can play, and the name of its version."""

import os
import shutil
import time
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from arena.config import SOURCE_LANGUAGES, Entry, Kind, in_place
from arena.entries.archives import extract
from arena.entries.changes import commands_in, files_named_by
from arena.entries.failures import Setback, Unusable, assigning_blame
from arena.entries.git import Revision, fetch
from arena.entries.layout import name_for_source, own_bot, top_of
from arena.entries.parts import missing_parts
from arena.entries.unpacking import MAX_ENTRY_BYTES
from arena.store import (
    digest_of_file,
    link_target,
    named_files,
    short_digest,
    version_of_files,
    walk,
)
from bots.house import house_version
from referee.match import BotSpec
from referee.processes import Finding

_EXECUTABLES = b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"  # how their files begin
_BUILT = ".o", ".obj", ".a", ".so", ".exe", ".class", ".jar", ".rlib", ".wasm"
_LONG_AGO = 946_684_800  # the year 2000
_PAIRED = "first", "second"


@dataclass(frozen=True)
class Copy:
    version: str  # which depends only on the files' names and contents, and the entry's commands
    revision: Revision | None = None  # if it came from a repository
    submodules: list[str] = field(default_factory=list)  # that were left out, from the copy


def copy_in(entry: Entry, copy: Path, private: Container[Path] = ()) -> Copy:
    """Make the folder `copy`, without anything `private`. Raises `Unusable` or a `Setback`."""
    with assigning_blame():
        copy.mkdir()
        if entry.kind is Kind.PAIR:
            halves = list(zip(entry.members, _PAIRED, strict=True))
            copies = [copy_in(member, copy / half, private) for member, half in halves]
            left_out = zip(_PAIRED, copies, strict=True)
            return Copy(
                short_digest([each.version for each in copies]),
                next((each.revision for each in copies if each.revision), None),
                [f"{half}/{name}" for half, each in left_out for name in each.submodules],
            )
        if entry.kind is Kind.HOUSE:
            version = house_version(entry.place)
            return Copy(short_digest([version, commands_in(entry)]) if entry.env else version)
        return _copy_one(entry, copy, private)


def _copy_one(entry: Entry, copy: Path, private: Container[Path]) -> Copy:
    place, outside = Path(entry.place), []
    revision: Revision | None = None
    submodules: list[str] = []
    if entry.kind is Kind.GIT:
        revision, submodules = fetch(entry, copy)
    elif entry.kind is Kind.FOLDER:
        _copy_files(list(walk(place, private.__contains__)), place, copy)
    elif entry.kind is Kind.COMMAND:
        named = [path for path in files_named_by(entry) if path not in private]
        outside = [path.resolve() for path in named if not path.is_relative_to(place)]
        _copy_files({path for path in named if path.is_relative_to(place)}, place, copy, True)
    elif entry.matched_in and place.is_symlink() and place.resolve() in private:
        raise Unusable("it is a link to one of the league's own files")
    elif place.suffix.lower() in SOURCE_LANGUAGES and _is_text(place):
        shutil.copyfile(place, copy / name_for_source(place))
    else:
        extract(place, copy)
    files = list(walk(copy))
    for file in files:
        if not file.is_symlink() and _starts_with(file, (b"#!", *_EXECUTABLES)):
            file.chmod(0o755)  # most archives and some file systems lose this
    top = top_of(entry, copy)
    own = [file for file in files if file.is_relative_to(top)]
    return Copy(version_of_files(top, own, outside, commands_in(entry)), revision, submodules)


def _copy_files(files: Iterable[Path], folder: Path, copy: Path, follow: bool = False) -> None:
    """Copy files. A link stays a link, or it could bring the organiser's files into the sandbox."""
    for file in files:
        new = copy / file.relative_to(folder)
        new.parent.mkdir(parents=True, exist_ok=True)
        try:
            if file.is_symlink() and not follow:
                new.symlink_to(link_target(file, folder))
                continue
            shutil.copyfile(file, new)
            found = file.stat()
        except FileNotFoundError:
            raise Setback("it changed while it was being copied", passing=True) from None
        new.chmod(0o755 if found.st_mode & 0o111 else 0o644)
        os.utime(new, (time.time(), min(found.st_mtime, time.time())))


def _is_text(file: Path) -> bool:
    with file.open("rb") as data:
        start = data.read(4096)
    return bool(start) and b"\0" not in start and file.stat().st_size <= MAX_ENTRY_BYTES


def _starts_with(file: Path, starts: tuple[bytes, ...]) -> bool:
    with file.open("rb") as data:
        return data.read(4).startswith(starts)


def outdate_built_files(bot: BotSpec) -> None:
    """Make whatever a copy's build may have made older than its source, so that it is made again.

    An author's own binary may be stale, or for another machine, whatever its date says.
    """
    for member in (member for member in bot.members if member.build):
        started = set(named_files(member.dir, member.run))
        for file in (file for file in walk(Path(member.dir)) if not file.is_symlink()):
            if file in started or file.suffix in _BUILT or _starts_with(file, _EXECUTABLES):
                os.utime(file, (_LONG_AGO, _LONG_AGO))
            elif file.stat().st_mtime <= _LONG_AGO:  # as some tools date all that they pack
                os.utime(file, (_LONG_AGO + 1, _LONG_AGO + 1))


def bot_in_copy(entry: Entry, copy: Path) -> BotSpec:
    """How to build and run an entry's copy. Its author has no say in its name."""
    if entry.kind is Kind.PAIR:
        first, second = map(bot_in_copy, entry.members, (copy / half for half in _PAIRED))
        return replace(first, name=entry.name, partner=second)
    if entry.kind is Kind.HOUSE:
        return replace(in_place(entry), name=entry.name)
    top = top_of(entry, copy.resolve())
    if entry.run:
        run, build = (
            [_in_copy(word, entry) for word in words] for words in (entry.run, entry.build)
        )
        return BotSpec(entry.name, run, str(top), build, entry.env, entry.memory, kind="folder")
    own = own_bot(top, copy.resolve())
    build, env = entry.build or own.build, own.env | entry.env
    return replace(own, name=entry.name, build=build, env=env, memory=entry.memory)


def contents_of(entry: Entry, bot: BotSpec) -> str:
    """A digest of what a copy's files hold, whatever they are called. A house bot has none."""
    folders = [Path(member.dir) for member in bot.members if member.kind != "house"]
    files = (file for folder in folders for file in walk(folder) if not file.is_symlink())
    own = [file for file in files if file.suffix not in (".yaml", ".yml") and file.name[0] != "."]
    digests = sorted(digest_of_file(file) for file in own)
    return short_digest([digests, commands_in(entry)]) if digests else ""


def missing_from(bot: BotSpec, copy: Path, submodules: Iterable[str] = ()) -> list[Finding]:
    """The parts that a copy's bot, or either of its pair, counts on and lacks."""
    copy, members = copy.resolve(), (each for each in bot.members if each.kind != "house")
    left_out = [copy / name for name in submodules]
    return [part for member in members for part in missing_parts(member, copy, left_out)]


def _in_copy(word: str, entry: Entry) -> str:
    path = Path(os.path.normpath(os.path.join(entry.place, word)))
    if os.sep not in word or entry.kind is not Kind.COMMAND or not os.path.isfile(path):
        return word
    return f"./{path.relative_to(entry.place)}" if path.is_relative_to(entry.place) else str(path)
