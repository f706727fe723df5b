"""Writing out a stranger's archive, within limits and within its own folder."""

import io
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from arena.entries.failures import Unusable
from arena.store import is_clutter
from referee.formats import excerpt

MAX_ENTRY_BYTES = 256 << 20
MAX_FILES = 10_000
# With what is left out, such as a history or a virtual environment, it may be this much.
MAX_PACKED_BYTES, MAX_LISTED = 2048 << 20, 200_000


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    mode: int
    write: Callable[[BinaryIO], None]  # its contents, or a link's target
    modified: float | None = None


def unpack(members: Iterable[Member], folder: Path) -> None:
    """Write out an archive's members, once all their names and sizes have been seen."""
    places, began = _places(members, folder), time.time()
    links = {place: member for place, member in places.items() if stat.S_ISLNK(member.mode)}
    for place, member in places.items():
        if any(parent in links for parent in place.parents):
            raise Unusable(f"its file {excerpt(member.name)} lies behind a link")
        place.parent.mkdir(parents=True, exist_ok=True)
        if place not in links:
            with place.open("xb") as file:
                member.write(file)
            place.chmod(0o755 if member.mode & 0o111 else 0o644)
            os.utime(place, (began, max(min(member.modified or began, began), 0)))
    for place, member in links.items():  # last, so that nothing is written through one
        member.write(target := io.BytesIO())
        place.symlink_to(os.fsdecode(target.getvalue()))
    for place, member in links.items():
        target_path = place.readlink()
        by_name = os.path.normpath(place.parent.relative_to(folder) / target_path)
        inside = Path(os.path.realpath(place)).is_relative_to(folder.resolve())
        if not inside or target_path.is_absolute() or by_name.split(os.sep)[0] == "..":
            raise Unusable(f"its link {excerpt(member.name)} leads outside its own folder")


def _wanted(members: Iterable[Member]) -> Iterator[tuple[PurePosixPath, Member]]:
    """The members with their paths, without clutter or virtual environments."""
    named = [(PurePosixPath(member.name), member) for member in islice(members, MAX_LISTED + 1)]
    if len(named) > MAX_LISTED:
        raise Unusable(f"it holds over the limit of {MAX_FILES:,} files")
    environments = tuple(f"{name.parent}/" for name, _ in named if name.name == "pyvenv.cfg")[:100]
    for name, member in named:
        if name.is_absolute() or ".." in name.parts or not name.parts:
            raise Unusable(f"its file {excerpt(member.name)} would lie outside its own folder")
        left_out = any(is_clutter(part) or part == ".venv" for part in name.parts)
        if not left_out and not str(name).startswith(environments):
            yield name, member


def _places(members: Iterable[Member], folder: Path) -> dict[Path, Member]:
    places, size = {}, 0
    for number, (name, member) in enumerate(_wanted(members), 1):
        if number > MAX_FILES:
            raise Unusable(f"it holds over the limit of {MAX_FILES:,} files")
        if (size := size + member.size) > MAX_ENTRY_BYTES:
            raise Unusable(f"it holds over the limit of {MAX_ENTRY_BYTES >> 20} MB")
        if len(name.parts) > 50:
            raise Unusable("its folders are nested over the limit of 50 deep")
        places[folder / name] = member
    return places
