"""Keep a record of every call to a model, which all of its processes share.

Each process appends to a file of its own, and reads what the others have added. So no lock is
needed, and the folder can be copied between machines while it grows.
"""

import os
import secrets
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

_STALE_SECONDS = 150  # longer than the client waits between tries


class Call(Struct, omit_defaults=True, tag="call"):
    """A call that the server answered, with all that the model said."""

    request: str
    attempt: int  # for that request, from 0
    served: str = ""  # the model's name, as the server gave it
    thinking: str = ""
    answer: str = ""
    problem: str = ""  # that the server reported with the answer
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    time: float = 0  # in seconds since 1970


class Wait(Struct, tag="wait"):
    """A server has failed, and is to be tried again."""

    cause: str
    time: float


_LINE = msgspec.json.Decoder(Call | Wait)


class Journal:
    """The totals of a folder's calls. With no folder, it has only those that are added to it."""

    def __init__(self, folder: Path | None) -> None:
        self.calls = 0
        self.cost = 0.0
        self.priced_calls = 0
        self.served: Counter[str] = Counter()
        self._folder = folder
        self._own = f"{secrets.token_hex(8)}.jsonl"
        self._read: Counter[Path] = Counter()  # bytes
        self._places: dict[tuple[str, int], tuple[Path, int]] = {}  # by request and attempt
        self._last_answer = 0.0
        self._last_wait = Wait("", 0)

    @property
    def waiting_for(self) -> str:
        """Say why the server is being waited for, if it has answered nothing since it failed."""
        since = max(self._last_answer, time.time() - _STALE_SECONDS)
        return self._last_wait.cause if self._last_wait.time > since else ""

    def add(self, entry: Call | Wait) -> None:
        if not self._folder:
            self._count(entry)
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / self._own).open("ab") as file:
            file.write(msgspec.json.encode(entry) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self.catch_up()

    def catch_up(self) -> None:
        for path in self._folder.glob("*.jsonl") if self._folder else ():
            with path.open("rb") as file:
                file.seek(self._read[path])
                while (line := file.readline()).endswith(b"\n"):
                    with suppress(msgspec.DecodeError, UnicodeError):
                        self._count(entry := _LINE.decode(line))
                        if isinstance(entry, Call):
                            self._places[entry.request, entry.attempt] = path, self._read[path]
                    self._read[path] += len(line)

    def _count(self, entry: Call | Wait) -> None:
        if isinstance(entry, Wait):
            self._last_wait = max(self._last_wait, entry, key=lambda wait: wait.time)
            return
        self.calls += 1
        self.cost += entry.cost or 0
        self.priced_calls += entry.cost is not None
        self.served.update([entry.served] if entry.served else [])
        self._last_answer = max(self._last_answer, entry.time)

    def find(self, request: str, attempt: int) -> Call | None:
        """Return a call that has been paid for already."""
        if not (place := self._places.get((request, attempt))):
            return None
        path, offset = place
        with path.open("rb") as file:
            file.seek(offset)
            return msgspec.json.decode(file.readline(), type=Call)
