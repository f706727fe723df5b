"""Write a match's log, and repair one that was cut off."""

import contextlib
import gzip
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from arena.errors import BadInput
from arena.store.durable import replacing
from arena.store.logfile import EmptyLog, LogFile, is_gzipped, read_lines
from referee.formats.log import GameRecord, Header, encode_lines


def append_to_log(path: Path, header: Header, lines: bytes) -> None:
    """Add all these games or, if the disk will not take them, none."""
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        data = memoryview(lines if size else encode_lines([header]) + lines)
        try:
            while data:
                data = data[file.write(data) :]
        except OSError as error:
            with contextlib.suppress(OSError):
                if size:
                    file.truncate(size)
                else:
                    path.unlink()
            error.filename = str(path)
            raise


def recover_log(path: Path, header: Header) -> Iterator[GameRecord]:
    """Yield the games of a log, and then drop any half-written line so that it can be added to.

    `header` is the one expected, and is given the log's own `versions`.
    """
    zipped = path.with_name(path.name + ".gz")
    source = zipped if zipped.exists() and not path.exists() else path
    if not source.exists():
        return
    try:
        log = LogFile(source)
    except EmptyLog:
        source.unlink()
        return
    if (log.header.bots, log.header.rules) != (header.bots, header.rules):
        raise BadInput(f"{source}: its bots or rules are not those of this run")
    header.versions = log.header.versions or {}
    yield from log.games()

    if is_gzipped(source):
        with replacing(path) as new, gzip.open(source) as old:
            shutil.copyfileobj(old, new)
        if source != path:
            source.unlink()
    if log.torn:
        with path.open("rb") as file:
            size = sum(len(file.readline()) for _ in range(log.torn - 1))
        os.truncate(path, size)
    with path.open("rb+") as tail:
        tail.seek(-1, os.SEEK_END)
        if tail.read() != b"\n":
            tail.write(b"\n")


def drop_conceded_games(path: Path) -> None:
    """Take the games that were never played out of a log that has been recovered."""
    log = LogFile(path)
    conceded = {log.line_number for record in log.games() if record.conceded}
    with replacing(path) as new:
        new.writelines(line for number, line in read_lines(path) if number not in conceded)
