"""Match logs on disk, read a line at a time however they were saved."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from arena.errors import BadInput
from referee.formats import MAX_LOG_LINE, GameRecord, LogError, read_game, read_header


class NumberSet:
    """Numbers from 1 up, which take no memory while they come nearly in order."""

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


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number and its line ending."""
    number = 0
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb", 1 << 18) as file:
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
    """Not even the header was written whole."""


class LogFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.line_number, self.line = 0, b""  # of the game last read
        self.torn: int | None = None  # the number of a half-written last line
        number, line = next(read_lines(path), (1, b""))
        try:
            self.header = read_header(line)
        except LogError as error:
            begun = b'{"format":"'.startswith(line[:11]) and not re.search(rb"[\r\n]", line)
            if begun and not _is_json(line):
                raise EmptyLog(f"{path}: the log is empty") from None
            raise BadInput(f"{path}, line {number}: {error}") from None

    def games(self) -> Iterator[GameRecord]:
        lines = read_lines(self.path)
        next(lines)
        seen = NumberSet()
        for self.line_number, line in lines:
            try:
                record = read_game(line, self.header)
                if record.game in seen:
                    raise LogError(f"game {record.game} is in the log twice")
            except LogError as error:
                if not line.endswith(b"\n") and not _is_json(line):
                    self.torn = self.line_number
                    return
                raise self.error(error) from None
            seen.add(record.game)
            self.line = line
            yield record

    def game(self, number: int) -> GameRecord:
        count = 0
        for record in self.games():
            if record.game == number:
                return record
            count += 1
        raise BadInput(f"{self.path} has no game {number}; it holds {count:,} games")

    def error(self, problem: object, line_number: int | None = None) -> BadInput:
        return BadInput(f"{self.path}, line {line_number or self.line_number}: {problem}")


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return False
    return True


def _logs_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")])
    if not found:
        runs = sorted(path.glob("*/run.json"))
        hint = f"; name one run, such as {runs[-1].parent}" if runs else ""
        raise BadInput(f"{path} holds no match logs (*.jsonl){hint}")
    return found


def open_log(path: Path) -> LogFile:
    """A log, or the only log of a run folder."""
    first, *others = _logs_in(path)
    if others:
        raise BadInput(f"{path} holds {len(others) + 1} logs; name one, such as {first}")
    return LogFile(first)


def open_logs(paths: Sequence[Path]) -> tuple[list[LogFile], list[str]]:
    """The logs at these paths, and a sentence on each one left out."""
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


def named_bot(logs: Sequence[LogFile], name: str) -> str:
    """The bot of these logs that has this name, in whatever letter case."""
    bots = dict.fromkeys(bot for log in logs for bot in log.header.bots)
    for bot in sorted(bots, key=lambda bot: bot != name):
        if bot.casefold() == name.casefold():
            return bot
    raise BadInput(f"these logs have no bot {name}, only {', '.join(list(bots)[:20])}")
