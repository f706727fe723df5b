"""Write out a stranger's archive, within limits and within its own folder."""

import io
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from arena.config.ignored import ENVIRONMENT_MARK, is_clutter
from arena.entries.failures import InvalidEntry
from referee.formats.text import excerpt
from referee.processes.system import is_valid_name

MAX_ENTRY_BYTES = 256 << 20
MAX_FILES = 10_000
# With what is left out, such as a history or a virtual environment, it may be this much.
MAX_PACKED_BYTES = 2048 << 20
MAX_LISTED = 100_000
_ENVIRONMENT_FILES = 1000  # that virtual environments may have beside their packages


@dataclass(frozen=True)
class ArchiveMember:
    name: str
    size: int
    mode: int
    write: Callable[[BinaryIO], None]  # its contents, or a link's target
    modified: float | None = None


def too_many_files() -> InvalidEntry:
    return InvalidEntry(f"it holds over the limit of {MAX_FILES:,} files")


def unpack(members: Iterable[ArchiveMember], folder: Path) -> None:
    """Write out an archive's members, once all their names and sizes have been seen."""
    places = _places(members, folder)
    began = time.time()
    links = {place: member for place, member in places.items() if stat.S_ISLNK(member.mode)}
    for place, member in places.items():
        if any(parent in links for parent in place.parents):
            raise InvalidEntry(f"its file {excerpt(member.name)} lies behind a link")
        place.parent.mkdir(parents=True, exist_ok=True)
        if place not in links:
            with place.open("xb") as file:
                member.write(file)
            place.chmod(0o755 if member.mode & 0o111 else 0o644)
            os.utime(place, (began, max(min(member.modified or began, began), 0)))
    for place, member in links.items():  # last, so that nothing is written through one
        target = io.BytesIO()
        member.write(target)
        place.symlink_to(os.fsdecode(target.getvalue()))
    for place, member in links.items():
        target_path = place.readlink()
        by_name = os.path.normpath(place.parent.relative_to(folder) / target_path)
        inside = Path(os.path.realpath(place)).is_relative_to(folder.resolve())
        if not inside or target_path.is_absolute() or by_name.split(os.sep)[0] == "..":
            raise InvalidEntry(f"its link {excerpt(member.name)} leads outside its own folder")


def _without_clutter(members: Iterable[ArchiveMember]) -> Iterator[ArchiveMember]:
    """Leave out clutter, and stop reading as soon as there are surely too many files."""
    own = 0
    for listed, member in enumerate(members, 1):
        parts = member.name.split("/")
        if member.name.startswith("/") or ".." in parts or not member.name.strip("./"):
            raise InvalidEntry(f"its file {excerpt(member.name)} would lie outside its own folder")
        if not any(is_clutter(part) or part == ".venv" for part in parts):
            own += "site-packages" not in parts  # which may yet turn out to be in an environment
            yield member
        if listed > MAX_LISTED or own > MAX_FILES + _ENVIRONMENT_FILES:
            raise too_many_files()


def _wanted(members: Iterable[ArchiveMember]) -> Iterator[tuple[PurePosixPath, ArchiveMember]]:
    """Yield the members with their paths, without clutter or virtual environments."""
    kept = list(_without_clutter(members))
    marks = (PurePosixPath(each.name) for each in kept if each.name.endswith(ENVIRONMENT_MARK))
    environments = tuple(f"{mark.parent}/" for mark in marks if mark.name == ENVIRONMENT_MARK)[:100]
    for member in kept:
        name = PurePosixPath(member.name)
        if not str(name).startswith(environments):
            yield name, member


def _places(members: Iterable[ArchiveMember], folder: Path) -> dict[Path, ArchiveMember]:
    places = {}
    size = 0
    for number, (name, member) in enumerate(_wanted(members), 1):
        if number > MAX_FILES:
            raise too_many_files()
        size += member.size
        if size > MAX_ENTRY_BYTES:
            raise InvalidEntry(f"it holds over the limit of {MAX_ENTRY_BYTES >> 20} MB")
        if len(name.parts) > 50:
            raise InvalidEntry("its folders are nested over the limit of 50 deep")
        if not all(map(is_valid_name, name.parts)):
            raise InvalidEntry(
                f"its file {excerpt(member.name)} has a name that this system does not allow",
                "Rename that file.",
            )
        places[folder / name] = member
    return places
