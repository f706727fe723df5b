"""A `Child` in a Job object. Windows cannot poll its pipes, so a thread serves each."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

import trio

assert sys.platform == "win32"

from referee.processes.windows import ProcessTree  # noqa: E402

_CAPACITY = 1 << 18  # bytes that wait on our side of a pipe
_LAST_WORDS_SECONDS = 0.05  # for a thread to pass on what an ended program wrote


class _Buffer:
    """Bytes on their way between a pipe's thread and trio's."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._has_ended = False
        self._changed = threading.Condition()
        self._wake: Callable[[], None] | None = None

    def can_take(self) -> bool:
        return bool(self._data) or self._has_ended

    def can_put(self) -> bool:
        return len(self._data) < _CAPACITY or self._has_ended

    def _notify(self) -> None:
        self._changed.notify_all()
        if wake := self._wake:
            self._wake = None
            with suppress(trio.RunFinishedError):
                wake()

    def put(self, data: bytes | memoryview, seconds: float | None) -> bool:
        """Return whether there was room within so many seconds. After the end, data is dropped."""
        with self._changed:
            if not self._changed.wait_for(self.can_put, seconds):
                return False
            if not self._has_ended:
                self._data += data
                self._notify()
            return True

    def take(self, seconds: float | None) -> bytes | None:
        with self._changed:
            if not self._changed.wait_for(self.can_take, seconds):
                return None
            data = bytes(self._data)
            self._data.clear()
            self._notify()
            return data

    def end(self) -> None:
        with self._changed:
            self._has_ended = True
            self._notify()

    async def wait_until(self, is_ready: Callable[[], bool]) -> None:
        changed = trio.Event()
        token = trio.lowlevel.current_trio_token()
        with self._changed:
            if is_ready():
                changed.set()
            else:
                self._wake = lambda: token.run_sync_soon(changed.set)
        await changed.wait()


def _read_into(buffer: _Buffer, pipe: IO[bytes]) -> None:
    with pipe, suppress(OSError):
        while data := pipe.read(1 << 16):
            buffer.put(data, None)
    buffer.end()


def _write_from(buffer: _Buffer, pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        while data := buffer.take(None):
            while data:
                data = data[pipe.write(data) :]
    buffer.end()


class WindowsChild:
    def __init__(
        self, argv: Sequence[str], folder: str, env: Mapping[str, str], files: Sequence[int] = ()
    ) -> None:
        self._tree = ProcessTree(
            argv,
            # Go and Rust leave `.exe` off if told to, and Windows would look for it.
            executable=None if os.path.splitext(argv[0])[1] else argv[0],
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        )
        self.pid = self._tree.pid
        self._input = _Buffer()
        self._output = _Buffer()
        self._errors = _Buffer()
        for serve, buffer, pipe in (
            (_write_from, self._input, self._tree.stdin),
            (_read_into, self._output, self._tree.stdout),
            (_read_into, self._errors, self._tree.stderr),
        ):
            threading.Thread(target=serve, args=(buffer, pipe), daemon=True).start()

    def status(self) -> int | None:
        return self._tree.poll()

    def pids(self) -> set[int]:
        return self._tree.pids()

    def write(self, data: bytes | memoryview) -> int:
        piece = data[:_CAPACITY]
        return len(piece) if self._input.put(piece, 0) else 0

    def _read(self, buffer: _Buffer, seconds: float) -> bytes | None:
        has_exited = self._tree.returncode is not None
        return buffer.take(_LAST_WORDS_SECONDS if has_exited else seconds)

    def read_output(self, milliseconds: int = 0) -> bytes | None:
        return self._read(self._output, milliseconds / 1000)

    def read_errors(self) -> bytes | None:
        return self._read(self._errors, 0)

    async def wait_for_output(self) -> None:
        await self._output.wait_until(self._output.can_take)

    async def wait_for_errors(self) -> None:
        await self._errors.wait_until(self._errors.can_take)

    async def wait_for_room(self) -> None:
        await self._input.wait_until(self._input.can_put)

    def end_input(self) -> None:
        self._input.end()

    def kill(self) -> None:
        self._tree.kill()
        self._tree.wait()

    def close_pipes(self) -> None:
        for buffer in (self._input, self._output, self._errors):
            buffer.end()
