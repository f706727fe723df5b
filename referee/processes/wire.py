"""Write a transcript: `>` to the bot, `<` from it, and `!` for its standard error."""

import contextlib
from collections.abc import Iterable

from referee.formats.replies import MAX_REPLY_BYTES
from referee.formats.text import printable

MAX_BYTES = 32 << 20


class WireLog:
    """One seat's transcript. A restarted process appends to the same file, under the same cap."""

    def __init__(self, path: str) -> None:
        self._file = open(path, "ab", buffering=0)  # noqa: SIM115
        self._room = MAX_BYTES - self._file.tell()
        self._partial_line = b""

    def write_output(self, data: bytes) -> None:
        """Write a piece of the bot's output, which may stop in the middle of a line."""
        *lines, rest = (self._partial_line + data).split(b"\n")
        self._partial_line = rest[:MAX_REPLY_BYTES]
        self.write("<", (line.decode(errors="replace").strip() for line in lines))

    def write(self, direction: str, lines: Iterable[str]) -> None:
        if self._room <= 0:
            return
        data = "".join(f"{direction} {printable(line)}\n" for line in lines).encode()
        self._room -= len(data)
        if self._room <= 0:
            data += b"* the transcript is full\n"
        with contextlib.suppress(OSError):  # a full disk is reported when the log meets it
            self._file.write(data)

    def close(self) -> None:
        if self._partial_line:
            self.write_output(b"\n")
        self._file.close()
