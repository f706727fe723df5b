"""Read match logs a line at a time, however they were saved."""

import codecs
import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec
from msgspec.structs import replace

from arena.errors import BadInput
from referee.formats.log import MAX_LOG_LINE, GameRecord, LogError, read_game, read_header
from referee.formats.text import plural


class NumberSet:
    """A set of numbers from 1 up, which takes no memory while they come nearly in order."""

    def __init__(self) -> None:
        self.through = 0
        self.beyond: set[int] = set()

    def __contains__(self, number: int) -> bool:
        return number <= self.through or number in self.beyond

    def __len__(self) -> int:
        return self.through + len(self.beyond)

    def add(self, number: int) -> None:
        if number == self.through + 1:
            self.through = number
        else:
            self.beyond.add(number)
        while self.through + 1 in self.beyond:
            self.through += 1
            self.beyond.remove(self.through)


def _is_archive(path: Path) -> bool:
    return path.is_file() and zipfile.is_zipfile(path)


def _archive_of(path: Path) -> Path | None:
    """Return the zip file that holds a path such as `logs.zip/a.jsonl`, if one does."""
    return None if path.exists() else next(filter(_is_archive, path.parents), None)


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes]]:
    if not (holder := _archive_of(path)):
        with path.open("rb", 1 << 18) as file:
            yield file
        return
    try:
        with zipfile.ZipFile(holder) as archive, archive.open(_within(holder, path)) as packed:
            yield packed
    except (zipfile.BadZipFile, KeyError, RuntimeError, NotImplementedError) as error:
        raise BadInput(f"{path}: it cannot be read from its zip file: {error}") from None


def _within(holder: Path, path: Path) -> str:
    return path.relative_to(holder).as_posix()


def size_of(path: Path) -> int:
    if not (holder := _archive_of(path)):
        return path.stat().st_size
    with zipfile.ZipFile(holder) as archive:
        return archive.getinfo(_within(holder, path)).file_size


def is_gzipped(path: Path) -> bool:
    with _open(path) as file:
        return file.read(2) == b"\x1f\x8b"


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield each line that is not blank, with its number and its line ending."""
    number = 0
    try:
        with _open(path) as stored:
            file = gzip.GzipFile(fileobj=stored) if is_gzipped(path) else stored
            while line := file.readline(MAX_LOG_LINE + 1):
                number += 1
                if len(line) > MAX_LOG_LINE:
                    raise BadInput(
                        f"{path}, line {number}: over the limit of {MAX_LOG_LINE >> 20} MB"
                    )
                if number == 1:
                    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                        raise BadInput(f"{path}: the log is in UTF-16; save it as UTF-8")
                    line = line.removeprefix(codecs.BOM_UTF8)
                if line and not line.isspace():
                    yield number, line
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BadInput(f"{path}, after line {number}: the gzip data is damaged: {error}") from None
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


class EmptyLog(BadInput):
    """Not even a log's header was written whole."""


class LogFile:
    def __init__(self, path: Path, names: Mapping[str, str] | None = None) -> None:
        """Open a log. Any bot that is a key of `names` is read under the name given there."""
        self.path = path
        self.line = b""  # of the game last read
        self.line_number = 0
        self.torn: int | None = None  # the number of a half-written last line
        number, line = next(read_lines(path), (1, b""))
        try:
            self.header = self._stored_header = read_header(line)
        except LogError as error:
            begun = b'{"format":"'.startswith(line[:11]) and not re.search(rb"[\r\n]", line)
            if begun and not _is_json(line):
                raise EmptyLog(f"{path}: the log is empty") from None
            raise BadInput(f"{path}, line {number}: {error}") from None
        self._names = {bot: (names or {}).get(bot, bot) for bot in self.header.bots}
        self._is_renamed = list(self._names) != list(self._names.values())
        if self._is_renamed:
            versions = self._renamed(self.header.versions)
            self.header = replace(self.header, bots=list(self._names.values()), versions=versions)

    def _renamed(self, versions: dict[str, str] | None) -> dict[str, str] | None:
        return versions and {self._names.get(bot, bot): each for bot, each in versions.items()}

    def games(self) -> Iterator[GameRecord]:
        lines = read_lines(self.path)
        next(lines)
        seen = NumberSet()
        for self.line_number, line in lines:
            try:
                record = read_game(line, self._stored_header)
                if record.game in seen:
                    raise LogError(f"game {record.game} is in the log twice")
            except LogError as error:
                if not line.endswith(b"\n") and not _is_json(line):
                    self.torn = self.line_number
                    return
                raise self.error(error) from None
            seen.add(record.game)
            self.line = line
            if self._is_renamed:
                record.seats = [self._names[bot] for bot in record.seats]
                record.versions = self._renamed(record.versions)
            yield record

    def game(self, number: int) -> GameRecord:
        count = 0
        for record in self.games():
            if record.game == number:
                return record
            count += 1
        raise BadInput(f"{self.path} has no game {number}; it holds {plural(count, 'game')}")

    def error(self, problem: object, line_number: int | None = None) -> BadInput:
        return BadInput(f"{self.path}, line {line_number or self.line_number}: {problem}")


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return False
    return True


def _logs_in_archive(path: Path) -> list[Path]:
    """List the logs at the top of a zip file, or else in the first folder that has any."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [Path(name) for name in archive.namelist() if "__MACOSX" not in name]
    except zipfile.BadZipFile as error:
        raise BadInput(f"{path}: the zip file is damaged: {error}") from None
    if not (logs := [name for name in names if name.name.endswith((".jsonl", ".jsonl.gz"))]):
        raise BadInput(f"{path} holds no match logs (*.jsonl)")
    top = min(logs, key=lambda log: len(log.parts)).parent
    return sorted(path / log for log in logs if log.parent == top and not log.is_absolute())


def _logs_in(path: Path) -> list[Path]:
    if _is_archive(path):
        return _logs_in_archive(path)
    if not path.is_dir():
        return [path]
    found = sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")])
    if not found:
        runs = sorted(path.glob("*/run.json"))
        hint = f"; name one run, such as {runs[-1].parent}" if runs else ""
        raise BadInput(f"{path} holds no match logs (*.jsonl){hint}")
    return found


def open_log(path: Path) -> LogFile:
    """Open a log, or the only log of a run folder."""
    first, *others = _logs_in(path)
    if others:
        raise BadInput(f"{path} holds {len(others) + 1} logs; name one, such as {first}")
    return LogFile(first)


def open_logs(paths: Sequence[Path]) -> tuple[list[LogFile], list[str]]:
    """Open the logs at these paths. Return them, with a sentence on each that is left out."""
    logs: dict[Path, LogFile] = {}
    notes = []
    for path in (log for given in paths for log in _logs_in(given)):
        try:
            log = LogFile(path)
        except EmptyLog as error:
            if path in paths:
                raise
            notes.append(f"{error}.")
            continue
        if logs.setdefault(path.resolve(), log) is not log:
            notes.append(f"{path} is given twice; its games count once.")
    return list(logs.values()), notes


def dropped_log_path(log: Path) -> Path:
    """Return the place of the games that a person left unfinished, beside their finished ones."""
    return log.parent / "dropped" / log.name


def dropped_games_of(log: Path) -> LogFile | None:
    path = dropped_log_path(log)
    return LogFile(path) if path.is_file() else None


def named_bot(logs: Sequence[LogFile], name: str) -> str:
    """Return the bot of these logs that has this name, in whatever letter case."""
    bots = dict.fromkeys(bot for log in logs for bot in log.header.bots)
    for bot in sorted(bots, key=lambda bot: bot != name):
        if bot.casefold() == name.casefold():
            return bot
    raise BadInput(f"these logs have no bot {name}, only {', '.join(list(bots)[:20])}")
