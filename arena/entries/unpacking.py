"""Writing out a stranger's archive, within limits and within its own folder."""

import io
import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from arena.store import is_clutter
from referee.formats import excerpt

MAX_ENTRY_BYTES = 256 << 20
MAX_FILES = 10_000
TOO_BIG = f"it holds over the limit of {MAX_ENTRY_BYTES >> 20} MB"


class Unusable(Exception):
    """An entry cannot be copied in. The message says why."""


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    mode: int
    write: Callable[[BinaryIO], None]  # its contents, or a link's target


def unpack(members: Iterable[Member], folder: Path) -> None:
    """Write out an archive's members, once all their names and sizes have been seen."""
    places = _places(members, folder)
    links = {place: member for place, member in places.items() if stat.S_ISLNK(member.mode)}
    for place, member in places.items():
        if any(parent in links for parent in place.parents):
            raise Unusable(f"its file {excerpt(member.name)} lies behind a link")
        place.parent.mkdir(parents=True, exist_ok=True)
        if place not in links:
            with place.open("xb") as file:
                member.write(file)
            place.chmod(0o755 if member.mode & 0o111 else 0o644)
    for place, member in links.items():  # last, so that nothing is written through one
        member.write(target := io.BytesIO())
        place.symlink_to(os.fsdecode(target.getvalue()))
    for place, member in links.items():
        target_path = place.readlink()
        by_name = os.path.normpath(place.parent.relative_to(folder) / target_path)
        inside = Path(os.path.realpath(place)).is_relative_to(folder.resolve())
        if not inside or target_path.is_absolute() or by_name.split(os.sep)[0] == "..":
            raise Unusable(f"its link {excerpt(member.name)} leads outside its own folder")


def _places(members: Iterable[Member], folder: Path) -> dict[Path, Member]:
    places, size = {}, 0
    for number, member in enumerate(members, 1):
        name, size = PurePosixPath(member.name), size + member.size
        if number > MAX_FILES:
            raise Unusable(f"it holds over the limit of {MAX_FILES:,} files")
        if size > MAX_ENTRY_BYTES:
            raise Unusable(TOO_BIG)
        if name.is_absolute() or ".." in name.parts or not name.parts:
            raise Unusable(f"its file {excerpt(member.name)} would lie outside its own folder")
        if len(name.parts) > 50:
            raise Unusable("its folders are nested over the limit of 50 deep")
        if not any(map(is_clutter, name.parts)):
            places[folder / name] = member
    return places


def unzip(file: Path, folder: Path) -> None:
    if file.stat().st_size > MAX_ENTRY_BYTES:
        raise Unusable(TOO_BIG)
    if not zipfile.is_zipfile(file):
        raise Unusable(f"{file.name} is not a folder or a whole zip file")
    try:
        with zipfile.ZipFile(file) as archive:
            unpack(_zipped(archive), folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeError) as error:
        raise Unusable(f"the zip file is damaged: {error}") from None
    except NotImplementedError:
        raise Unusable("it is zipped by a method that Python cannot read: use Deflate") from None


def _zipped(archive: zipfile.ZipFile) -> Iterator[Member]:
    def write(info: zipfile.ZipInfo, file: BinaryIO) -> None:
        with archive.open(info) as source:  # it gives no more than the stated size
            shutil.copyfileobj(source, file)

    for info in archive.infolist():
        if info.flag_bits & 1:
            raise Unusable("the zip file has a password")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError  # the others are unpacked with no bound on memory
        if not (name := info.filename.replace("\\", "/")).endswith("/"):
            yield Member(name, info.file_size, info.external_attr >> 16, partial(write, info))
