"""Unpack zip and tar files."""

import bz2
import gzip
import lzma
import shutil
import stat
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from arena.entries.failures import InvalidEntry
from arena.entries.unpacking import (
    MAX_LISTED,
    MAX_PACKED_BYTES,
    ArchiveMember,
    too_many_files,
    unpack,
)

_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_OTHER_ARCHIVES = {b"Rar!": "a RAR archive", b"7z\xbc\xaf": "a 7-Zip archive"}
_TOO_BIG = f"with all that is left out, it is over the limit of {MAX_PACKED_BYTES >> 20} MB"
_ZIP_START = b"PK\x03\x04"
_ZIP_LISTING = b"PK\x01\x02"
_UTF8_NAME = 1 << 11  # a zip's flag


def extract(file: Path, folder: Path) -> None:
    """Unpack an archive, whose kind is known by its first bytes and not by its name."""
    if file.stat().st_size > MAX_PACKED_BYTES:
        raise InvalidEntry(_TOO_BIG)
    with file.open("rb") as data:
        start = data.read(512)
    opener = next((each for sign, each in _OPENERS.items() if start.startswith(sign)), None)
    if opener or start[257:262] == b"ustar":
        with (opener or open)(file, "rb") as data:
            _untar(data, folder)
    elif zipfile.is_zipfile(file):
        _unzip(file, folder)
    elif start.startswith(_ZIP_START):
        raise _damaged("it is not a whole zip file, and may have been cut short")
    else:
        what = "empty" if not start else _OTHER_ARCHIVES.get(start[:4])
        raise InvalidEntry(
            f"{file.name} is {what or 'not a whole zip or tar file, nor the source of a bot'}",
            "Hand in a zip file, or one source file in a language that `arena new` has.",
        )


def _damaged(how: object) -> InvalidEntry:
    return InvalidEntry(f"the archive is damaged: {how}", "Pack it again, and hand that in.")


def _unzip(file: Path, folder: Path) -> None:
    with file.open("rb") as data:  # `zipfile` reads the whole list of files before it gives any
        chunks = iter(partial(data.read, 1 << 20), b"")
        if sum(chunk.count(_ZIP_LISTING) for chunk in chunks) > MAX_LISTED:
            raise too_many_files()
    try:
        with zipfile.ZipFile(file) as archive:
            unpack(_zipped(archive), folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeError) as error:
        raise _damaged(error) from None
    except NotImplementedError:
        raise InvalidEntry(
            "it is zipped by a method that Python cannot read: use Deflate"
        ) from None


def _zipped(archive: zipfile.ZipFile) -> Iterator[ArchiveMember]:
    def write(info: zipfile.ZipInfo, file: BinaryIO) -> None:
        with archive.open(info) as source:  # it gives no more than the stated size
            shutil.copyfileobj(source, file)

    for info in archive.infolist():
        if info.flag_bits & 1:
            raise InvalidEntry("the zip file has a password")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError  # the others are unpacked with no bound on memory
        name = info.filename.replace("\\", "/")
        if not info.flag_bits & _UTF8_NAME:  # `zip` and macOS write UTF-8 and do not say so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if not name.endswith("/"):
            mode = info.external_attr >> 16
            modified = time.mktime((*info.date_time, 0, 0, -1))
            yield ArchiveMember(name, info.file_size, mode, partial(write, info), modified)


class _Bounded:
    """A decompressed stream in which no header can ask for too much memory or time."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.tell = stream.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= 1 << 20 or self.tell() > MAX_PACKED_BYTES:
            raise InvalidEntry(_TOO_BIG)
        return self._stream.read(size)

    def seek(self, place: int) -> int:
        if place > MAX_PACKED_BYTES:
            raise InvalidEntry(_TOO_BIG)
        return self._stream.seek(place)


def _untar(data: IO[bytes], folder: Path) -> None:
    try:
        with tarfile.open(fileobj=cast(IO[bytes], _Bounded(data)), mode="r:") as archive:
            unpack(_tarred(archive), folder)
    except (tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, KeyError) as error:
        raise _damaged(error) from None
    except OSError as error:
        if error.errno:
            raise
        raise _damaged(error) from None  # as gzip and bzip2 report it


def _check_end(archive: tarfile.TarFile) -> None:
    """Read what follows the last file. `tarfile` takes a bad header for the end, and stops there.

    Reading on to the end also makes a decompressor compare its checksum.
    """
    archive.fileobj.seek(archive.offset)
    end = archive.fileobj.read(2 * tarfile.BLOCKSIZE)
    if len(end) < tarfile.BLOCKSIZE or any(end):
        raise tarfile.ReadError("it is cut short, or the header of one of its files is bad")
    while archive.fileobj.read(1 << 20):
        pass


def _tarred(archive: tarfile.TarFile) -> Iterator[ArchiveMember]:
    def write(info: tarfile.TarInfo, file: BinaryIO) -> None:
        if info.issym():
            file.write(info.linkname.encode(errors="surrogateescape"))
        elif source := archive.extractfile(info):
            shutil.copyfileobj(source, file)

    files: dict[str, tarfile.TarInfo] = {}
    for listed in archive:
        info = files[listed.linkname] if listed.islnk() else listed  # a hard link is a copy
        if info.isfile() or info.issym():
            files[listed.name] = info
            mode = info.mode & 0o777 | stat.S_IFLNK * info.issym()
            yield ArchiveMember(listed.name, info.size, mode, partial(write, info), info.mtime)
    _check_end(archive)
