"""Writing a match's log, and mending one that was cut off."""

import contextlib
import gzip
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from arena.errors import BadInput
from arena.store.logfile import EmptyLog, LogFile, is_gzipped, read_lines
from referee.formats import GameRecord, Header, encode_lines
from referee.match import round_size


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
                file.truncate(size) if size else path.unlink()
            error.filename = str(path)
            raise


def recover_log(path: Path, header: Header) -> Iterator[list[GameRecord]]:
    """Give the whole rounds of a log, then drop the rest of it so that it can be added to.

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
    rounds: dict[int, dict[int, GameRecord]] = {}  # unfinished ones, by line number
    last_whole = 0
    for record in log.games():
        games = rounds.setdefault(record.round, {})
        games[log.line_number] = record
        if len(games) == round_size(header.rules.players):
            last_whole = log.line_number
            yield list(rounds.pop(record.round).values())

    dropped = {number for games in rounds.values() for number in games}
    dropped |= {log.torn} if log.torn else set()
    if is_gzipped(source):
        with _replacing(path) as draft, gzip.open(source) as old, draft.open("wb") as new:
            shutil.copyfileobj(old, new)
        if source != path:
            source.unlink()
    if dropped and min(dropped) < last_whole:
        with _replacing(path) as draft, draft.open("wb") as new:
            new.writelines(line for number, line in read_lines(path) if number not in dropped)
    elif dropped:  # the usual case, which needs no room on the disk
        with path.open("rb") as file:
            size = sum(len(file.readline()) for _ in range(min(dropped) - 1))
        os.truncate(path, size)
    with path.open("rb+") as tail:
        tail.seek(-1, os.SEEK_END)
        if tail.read() != b"\n":
            tail.write(b"\n")


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.stem}.new")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
