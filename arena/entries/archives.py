"""Reading zip and tar files."""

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

from arena.entries.failures import Unusable
from arena.entries.unpacking import MAX_PACKED_BYTES, Member, unpack

_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_OTHER_ARCHIVES = {b"Rar!": "a RAR archive", b"7z\xbc\xaf": "a 7-Zip archive"}
_TOO_BIG = f"with all that is left out, it is over the limit of {MAX_PACKED_BYTES >> 20} MB"
_UTF8_NAME = 1 << 11  # a zip's flag


def extract(file: Path, folder: Path) -> None:
    """Unpack an archive, whose kind is known by its first bytes and not by its name."""
    if file.stat().st_size > MAX_PACKED_BYTES:
        raise Unusable(_TOO_BIG)
    with file.open("rb") as data:
        start = data.read(512)
    opener = next((each for sign, each in _OPENERS.items() if start.startswith(sign)), None)
    if opener or start[257:262] == b"ustar":
        with (opener or open)(file, "rb") as data:
            _untar(data, folder)
    elif zipfile.is_zipfile(file):
        _unzip(file, folder)
    else:
        what = "empty" if not start else _OTHER_ARCHIVES.get(start[:4])
        raise Unusable(
            f"{file.name} is {what or 'not a whole zip or tar file, nor the source of a bot'}",
            "Hand in a zip file, or one source file in a language that `arena new` has.",
        )


def _unzip(file: Path, folder: Path) -> None:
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
        name = info.filename.replace("\\", "/")
        if not info.flag_bits & _UTF8_NAME:  # `zip` and macOS write UTF-8 and do not say so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if not name.endswith("/"):
            mode, modified = info.external_attr >> 16, time.mktime((*info.date_time, 0, 0, -1))
            yield Member(name, info.file_size, mode, partial(write, info), modified)


class _Bounded:
    """A decompressed stream, from which no header can ask for more than memory or time allows."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.tell = stream, stream.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= 1 << 20 or self.tell() > MAX_PACKED_BYTES:
            raise Unusable(_TOO_BIG)
        return self._stream.read(size)

    def seek(self, place: int) -> int:
        if place > MAX_PACKED_BYTES:
            raise Unusable(_TOO_BIG)
        return self._stream.seek(place)


def _untar(data: IO[bytes], folder: Path) -> None:
    try:
        with tarfile.open(fileobj=cast(IO[bytes], _Bounded(data)), mode="r:") as archive:
            unpack(_tarred(archive), folder)
    except (
        tarfile.TarError,
        gzip.BadGzipFile,
        lzma.LZMAError,
        zlib.error,
        EOFError,
        KeyError,
    ) as error:
        raise Unusable(f"the tar file is damaged: {error}") from None


def _tarred(archive: tarfile.TarFile) -> Iterator[Member]:
    def write(info: tarfile.TarInfo, file: BinaryIO) -> None:
        if info.issym():
            file.write(info.linkname.encode(errors="surrogateescape"))
        elif source := archive.extractfile(info):
            shutil.copyfileobj(source, file)

    files: dict[str, tarfile.TarInfo] = {}
    for listed in archive:
        info = files[listed.linkname] if listed.islnk() else listed  # a hard link is a copy
        if info.isfile() or info.issym():
            files[listed.name], mode = info, info.mode & 0o777 | stat.S_IFLNK * info.issym()
            yield Member(listed.name, info.size, mode, partial(write, info), info.mtime)
