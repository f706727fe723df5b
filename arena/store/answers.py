"""Save the answers in a match's unfinished games, in one file for each block."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from referee.formats.log import encode_lines
from referee.match.answers import Answer

_WORTH_SYNCING = 0.05  # the seconds that some answers took


class _Line(Struct):
    """Some answers that came together, and the versions of the bots in play."""

    versions: dict[str, str]
    answers: list[Answer]


class AnswerFiles:
    """A folder of files such as `1-50.jsonl`, which are named by their rounds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._counts: dict[Path, tuple[int, int]] = {}  # the bytes and answers of each file

    def _files(self) -> Iterator[tuple[Path, range]]:
        for file in sorted(self.folder.glob("*.jsonl")):
            if found := re.fullmatch(r"(\d+)-(\d+)", file.stem):
                yield file, range(int(found[1]), int(found[2]) + 1)

    def read(self, rounds: range) -> tuple[list[Answer], set[tuple[str, str]]]:
        """Return the answers in these rounds, and each bot's versions. Skip any torn line."""
        answers: list[Answer] = []
        versions: set[tuple[str, str]] = set()
        for file, held in self._files():
            if held.start < rounds.stop and rounds.start < held.stop:
                for text in file.read_bytes().splitlines():
                    with suppress(msgspec.DecodeError, UnicodeError):
                        line = msgspec.json.decode(text, type=_Line)
                        answers += line.answers
                        versions.update(line.versions.items())
        return answers, versions

    def versions(self) -> set[tuple[str, str]]:
        """Return the name and version of each bot in the games that have saved answers."""
        return self.read(range(sys.maxsize))[1]

    def add(self, rounds: range, versions: dict[str, str], answers: list[Answer]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / f"{rounds[0]}-{rounds[-1]}.jsonl").open("ab") as file:
            file.write(b"\n" + encode_lines([_Line(versions, answers)]))  # after any torn line
            if sum(answer.seconds for answer in answers) > _WORTH_SYNCING:
                file.flush()
                os.fsync(file.fileno())

    def count(self) -> int:
        """Count the answers that are saved. Only what is new since the last count is read."""
        counts = {}
        for file, _ in self._files():
            size, answers = self._counts.get(file, (0, 0))
            with suppress(FileNotFoundError), file.open("rb") as opened:  # it may just have gone
                opened.seek(size)
                new = opened.read()
                counts[file] = size + len(new), answers + new.count(b'{"request":')
        self._counts = counts
        return sum(answers for _, answers in counts.values())

    def discard(self, is_logged: Callable[[int], bool]) -> None:
        """Delete each file whose rounds are all logged."""
        for file, rounds in self._files():
            if all(map(is_logged, rounds)):
                file.unlink()

    def remove_if_empty(self) -> None:
        with suppress(OSError):
            self.folder.rmdir()
            self.folder.parent.rmdir()
