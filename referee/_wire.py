"""A process's transcript: `>` to the bot, `<` from it, and `!` for its standard error."""

import contextlib
from collections.abc import Iterable

from referee._text import printable

MAX_BYTES = 32 << 20


class Wire:
    """A process that replaces a failed one appends to the same file, under the same cap."""

    def __init__(self, path: str) -> None:
        self._file = open(path, "ab", buffering=0)  # noqa: SIM115
        self._room = MAX_BYTES - self._file.tell()

    def write(self, direction: str, texts: Iterable[str]) -> None:
        if self._room <= 0:
            return
        lines = (line for text in texts for line in text.split("\n"))
        data = "".join(f"{direction} {printable(line)}\n" for line in lines).encode()
        self._room -= len(data)
        if self._room <= 0:
            data += b"* the transcript is full\n"
        with contextlib.suppress(OSError):  # a full disk is reported when the log meets it
            self._file.write(data)

    def close(self) -> None:
        self._file.close()
