"""From an entry to a copy that can play, and the name of its version."""

import os
import shutil
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from arena.config import Entry, Kind, from_folder, in_place
from arena.entries.git import fetch, find_commit
from arena.entries.unpacking import Unusable, unzip
from arena.errors import BadInput, describe
from arena.store import commands_of, link_target, named_files, short_digest, version_of_files, walk
from bots.house import house_version
from referee.match import BotSpec

_PROGRAMS = b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"  # how their files begin
_PAIRED = "first", "second"


def _named(entry: Entry) -> Iterator[Path]:
    return named_files(entry.place, [*entry.run, *entry.build])


def _commands(entry: Entry) -> object:
    return commands_of(entry.place, entry.run, entry.build, entry.env)


def fingerprint_of(entry: Entry) -> str:
    """A digest that is quick to take, and that changes whenever the entry may have."""
    place = Path(entry.place)
    found: object
    with _as_unusable():
        if entry.kind is Kind.PAIR:
            found = [fingerprint_of(member) for member in entry.members]
        elif entry.kind is Kind.HOUSE:
            found = house_version(entry.place)
        elif entry.kind is Kind.GIT:
            found = find_commit(entry), entry.path
        elif entry.kind is Kind.FOLDER:
            found = [_dates(path, path.lstat()) for path in walk(place)]
        else:
            files = _named(entry) if entry.kind is Kind.COMMAND else [place]
            found = [_dates(path, path.stat()) for path in files]
    return short_digest([found, _commands(entry)])


def _dates(path: Path, found: os.stat_result) -> object:
    return str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns


@contextmanager
def _as_unusable() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RecursionError) as error:
        raise Unusable(f"it cannot be read: {describe(error)}") from None


def copy_in(entry: Entry, copy: Path, private: Container[Path] = ()) -> str:
    """Make the folder `copy`, without anything `private`. Gives the version, which depends only on
    the files' names and contents and on the entry's commands."""
    copy.mkdir()
    if entry.kind is Kind.PAIR:
        halves = zip(entry.members, _PAIRED, strict=True)
        return short_digest([copy_in(member, copy / half, private) for member, half in halves])
    if entry.kind is Kind.HOUSE:
        version = house_version(entry.place)
        return short_digest([version, _commands(entry)]) if entry.env else version
    place, outside = Path(entry.place), []
    with _as_unusable():
        if entry.kind is Kind.FILE:
            unzip(place, copy)
        elif entry.kind is Kind.GIT:
            fetch(entry, copy)
        elif entry.kind is Kind.FOLDER:
            _copy_files(walk(place, private.__contains__), place, copy)
        else:
            named = [path for path in _named(entry) if path not in private]
            outside = [path for path in named if not path.is_relative_to(place)]
            _copy_files(set(named) - set(outside), place, copy, follow=True)
        files = list(walk(copy))
        for file in files:
            _restore_execute_bit(file)
        top = _top(entry, copy)
        own = [file for file in files if file.is_relative_to(top)]
        return version_of_files(top, own, map(Path.resolve, outside), _commands(entry))


def _copy_files(files: Iterable[Path], folder: Path, copy: Path, follow: bool = False) -> None:
    """Copy files. A link stays a link, or it could bring the organiser's files into the sandbox."""
    for file in files:
        new = copy / file.relative_to(folder)
        new.parent.mkdir(parents=True, exist_ok=True)
        if file.is_symlink() and not follow:
            new.symlink_to(link_target(file, folder))
        else:
            shutil.copyfile(file, new)
            new.chmod(0o755 if file.stat().st_mode & 0o111 else 0o644)


def _restore_execute_bit(file: Path) -> None:
    if not file.is_symlink():
        with file.open("rb") as data:
            if data.read(4).startswith(_PROGRAMS):
                file.chmod(0o755)


def _top(entry: Entry, copy: Path) -> Path:
    """The bot's own folder, inside any that only wrap it."""
    while entry.kind is not Kind.COMMAND and not os.path.lexists(copy / "bot.yaml"):
        inside = [path for path in copy.iterdir() if not path.name.startswith(".")]
        folders = [path for path in inside if path.is_dir() and not path.is_symlink()]
        if entry.run:
            folders = folders if len(inside) == 1 and entry.kind is Kind.FILE else []
        if len(folders) != 1 or not (entry.run or any(folders[0].rglob("bot.yaml"))):
            break
        copy = folders[0]
    return copy


def bot_in_copy(entry: Entry, copy: Path) -> BotSpec:
    """How to build and run an entry's copy. Its author has no say in its name."""
    change = msgspec.structs.replace
    if entry.kind is Kind.PAIR:
        first, second = map(bot_in_copy, entry.members, (copy / half for half in _PAIRED))
        return change(first, name=entry.name, partner=second)
    if entry.kind is Kind.HOUSE:
        return change(in_place(entry), name=entry.name)
    top = _top(entry, copy).resolve()
    if entry.run:
        run, build = (
            [_in_copy(word, entry) for word in words] for words in (entry.run, entry.build)
        )
        return BotSpec(entry.name, run, str(top), build, entry.env, entry.memory, kind="folder")
    if not os.path.isfile(top / "bot.yaml"):
        raise Unusable("it has no bot.yaml, which says how to start it; `arena new` makes one")
    if not (top / "bot.yaml").resolve().is_relative_to(top):
        raise Unusable("its bot.yaml is a link that leads outside its own folder")
    try:
        own = from_folder(top)
    except BadInput as error:
        raise Unusable(str(error).replace(f"{top}{os.sep}", "")) from None
    build, env = entry.build or own.build, own.env | entry.env
    return change(own, name=entry.name, build=build, env=env, memory=entry.memory)


def _in_copy(word: str, entry: Entry) -> str:
    path = Path(os.path.normpath(os.path.join(entry.place, word)))
    if os.sep not in word or entry.kind is not Kind.COMMAND or not os.path.isfile(path):
        return word
    return f"./{path.relative_to(entry.place)}" if path.is_relative_to(entry.place) else str(path)
