"""Whether an entry has changed, and when, without copying it."""

import os
from collections.abc import Iterator
from pathlib import Path

from arena.config import Entry, Kind
from arena.entries.failures import assigning_blame
from arena.entries.git import find_revision
from arena.store import commands_of, named_files, short_digest, walk
from bots.house import house_version


def files_named_by(entry: Entry) -> Iterator[Path]:
    return named_files(entry.place, [*entry.run, *entry.build])


def commands_in(entry: Entry) -> object:
    return commands_of(entry.place, entry.run, entry.build, entry.env)


def fingerprint_of(entry: Entry) -> str:
    """A digest that is quick to take, and that changes whenever the entry may have."""
    place = Path(entry.place)
    found: object
    with assigning_blame():
        if entry.kind is Kind.PAIR:
            found = [fingerprint_of(member) for member in entry.members]
        elif entry.kind is Kind.HOUSE:
            found = house_version(entry.place)
        elif entry.kind is Kind.GIT:
            found = find_revision(entry), entry.path
        elif entry.kind is Kind.FOLDER:
            found = [_dates(path, path.lstat()) for path in walk(place)]
        else:
            files = files_named_by(entry) if entry.kind is Kind.COMMAND else [place]
            found = [_dates(path, path.stat()) for path in files]
    return short_digest([found, commands_in(entry)])


def _dates(path: Path, found: os.stat_result) -> object:
    return str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns


def is_remote(entry: Entry) -> bool:
    if entry.kind is Kind.GIT:
        return not entry.place.startswith(("/", "file:"))
    return any(map(is_remote, entry.members))


def _paths_of(entry: Entry) -> Iterator[Path]:
    """All on this machine whose change would change the entry."""
    place = Path(entry.place.removeprefix("file://"))
    if entry.kind is Kind.GIT:
        repository = place / ".git" if (place / ".git").is_dir() else place
        refs = repository / "HEAD", repository / "packed-refs", *(repository / "refs").rglob("*")
        yield from [*filter(Path.exists, refs)] or [place, *place.rglob("*")]
    elif entry.kind is Kind.FOLDER:
        files = list(walk(place))
        folders = {up for file in files for up in file.parents if up.is_relative_to(place)}
        yield from (place, *files, *folders)
    elif entry.kind is not Kind.HOUSE:
        named = (
            files_named_by(entry) if entry.kind is Kind.COMMAND else [place] * (not entry.members)
        )
        yield from (path for file in named for path in (file, file.resolve()))
    for member in entry.members:
        yield from _paths_of(member)


def changed_at(entry: Entry) -> float | None:
    """When an entry on this machine last changed, by a time on its files that nobody can set."""
    if is_remote(entry):
        return None
    with assigning_blame():
        return max((path.lstat().st_ctime for path in _paths_of(entry)), default=0)
