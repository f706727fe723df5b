"""From an entry's source to a copy that can play, and the name of its version."""

import hashlib
import json
import os
import shutil
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

import msgspec

from arena.config import Kind, Source, from_folder, is_output
from arena.entries.git import fetch, find_commit
from arena.entries.unpacking import CLUTTER, Unusable, unzip
from arena.errors import BadInput, describe
from bots.house import house_version
from referee.match import Entrant

_PROGRAMS = b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"  # how their files begin
_PAIRED = "first", "second"


def _walk(folder: Path, left_out: Container[Path] = ()) -> Iterator[Path]:
    """Its files and links, in order. No link is followed."""
    for path in sorted(folder.iterdir()):
        if path.name in CLUTTER or path.name.startswith("._") or path in left_out:
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir() and not is_output(path):
            yield from _walk(path, left_out)


def _named(source: Source) -> Iterator[Path]:
    """The files that a command names."""
    for word in dict.fromkeys((*source.given.run, *source.given.build)):
        if os.path.isfile(path := os.path.normpath(os.path.join(source.place, word))):
            yield Path(path)


def _digest(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=6).hexdigest()


def _commands(source: Source) -> object:
    given = source.given
    words = [word.removeprefix(source.place + os.sep) for word in (*given.run, "", *given.build)]
    return words, sorted(given.env.items())


def stamp_of(source: Source) -> str:
    """This is quick to take, and changes whenever the entry may have."""
    place = Path(source.place)
    found: object
    with _as_unusable():
        if source.kind is Kind.PAIR:
            found = [stamp_of(member) for member in source.members]
        elif source.kind is Kind.HOUSE:
            found = house_version(source.place)
        elif source.kind is Kind.GIT:
            found = find_commit(source), source.path
        elif source.kind is Kind.FOLDER:
            found = [_dates(path, path.lstat()) for path in _walk(place)]
        else:
            files = _named(source) if source.kind is Kind.COMMAND else [place]
            found = [_dates(path, path.stat()) for path in files]
    return _digest([found, _commands(source)])


def _dates(path: Path, found: os.stat_result) -> object:
    return str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns


@contextmanager
def _as_unusable() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RecursionError) as error:
        raise Unusable(f"it cannot be read: {describe(error)}") from None


def copy_in(source: Source, copy: Path, private: Container[Path] = ()) -> str:
    """Make the folder `copy`, without anything `private`. Gives the version, which depends only on
    the files' names and contents and on the entry's commands."""
    copy.mkdir()
    if source.kind is Kind.PAIR:
        halves = zip(source.members, _PAIRED, strict=True)
        return _digest([copy_in(member, copy / half, private) for member, half in halves])
    if source.kind is Kind.HOUSE:
        version = house_version(source.place)
        return _digest([version, _commands(source)]) if source.given.env else version
    place, outside = Path(source.place), []
    with _as_unusable():
        if source.kind is Kind.ZIP:
            unzip(place, copy)
        elif source.kind is Kind.GIT:
            fetch(source, copy)
        elif source.kind is Kind.FOLDER:
            _copy_files(_walk(place, private), place, copy)
        else:
            named = [path for path in _named(source) if path not in private]
            outside = [path for path in named if not path.is_relative_to(place)]
            _copy_files(set(named) - set(outside), place, copy, follow=True)
        files = list(_walk(copy))
        for file in files:
            _restore_execute_bit(file)
        top = _top(source, copy)
        names = [(os.path.relpath(file, top), file) for file in files if file.is_relative_to(top)]
        contents = [(name, _contents(file)) for name, file in names]
        return _digest([contents, [_contents(f.resolve()) for f in outside], _commands(source)])


def _copy_files(files: Iterable[Path], folder: Path, copy: Path, follow: bool = False) -> None:
    """A link stays a link, or a stranger's could bring the organiser's files into the sandbox."""
    for file in files:
        new = copy / file.relative_to(folder)
        new.parent.mkdir(parents=True, exist_ok=True)
        if file.is_symlink() and not follow:
            target = Path(os.path.normpath(file.parent / file.readlink()))
            inside = target.is_relative_to(folder)
            new.symlink_to(os.path.relpath(target, file.parent) if inside else target)
        else:
            shutil.copyfile(file, new)
            new.chmod(0o755 if file.stat().st_mode & 0o111 else 0o644)


def _restore_execute_bit(file: Path) -> None:
    if not file.is_symlink():
        with file.open("rb") as data:
            if data.read(4).startswith(_PROGRAMS):
                file.chmod(0o755)


def _contents(file: Path) -> str:
    if file.is_symlink():
        return f"link to {file.readlink()}"
    with file.open("rb") as data:
        return hashlib.file_digest(data, "sha256").hexdigest()


def _top(source: Source, copy: Path) -> Path:
    """The bot's own folder, inside any that only wrap it."""
    while source.kind is not Kind.COMMAND and not os.path.lexists(copy / "bot.yaml"):
        inside = [path for path in copy.iterdir() if not path.name.startswith(".")]
        folders = [path for path in inside if path.is_dir() and not path.is_symlink()]
        if source.given.run:
            folders = folders if len(inside) == 1 and source.kind is Kind.ZIP else []
        if len(folders) != 1 or not (source.given.run or any(folders[0].rglob("bot.yaml"))):
            break
        copy = folders[0]
    return copy


def entrant_of(source: Source, copy: Path) -> Entrant:
    """How to build and run the copy. Its author has no say in its name."""
    given, change = source.given, msgspec.structs.replace
    if source.kind is Kind.PAIR:
        first, second = map(entrant_of, source.members, (copy / half for half in _PAIRED))
        return change(first, name=source.name, partner=second)
    if source.kind is Kind.HOUSE:
        return given
    top = _top(source, copy).resolve()
    if given.run:
        run, build = (
            [_in_copy(word, source) for word in words] for words in (given.run, given.build)
        )
        return change(given, run=run, build=build, dir=str(top), kind="folder")
    if not os.path.isfile(top / "bot.yaml"):
        raise Unusable("it has no bot.yaml, which says how to start it; `arena new` makes one")
    if not (top / "bot.yaml").resolve().is_relative_to(top):
        raise Unusable("its bot.yaml is a link that leads outside its own folder")
    try:
        own = from_folder(top)
    except BadInput as error:
        raise Unusable(str(error).replace(f"{top}{os.sep}", "")) from None
    build, env = given.build or own.build, own.env | given.env
    return change(own, name=source.name, build=build, env=env, memory=given.memory)


def _in_copy(word: str, source: Source) -> str:
    path = Path(os.path.normpath(os.path.join(source.place, word)))
    if os.sep not in word or source.kind is not Kind.COMMAND or not os.path.isfile(path):
        return word
    return f"./{path.relative_to(source.place)}" if path.is_relative_to(source.place) else str(path)
