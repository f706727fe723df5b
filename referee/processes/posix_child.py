"""A `Child` in a session of its own, with a watchdog in case the arena dies."""

import contextlib
import fcntl
import os
import secrets
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import trio

from referee.processes.usage import children_of, is_alive
from referee.processes.watchdog import MARK, kill_marked, marked_pids, send_signal

_SCRIPT = os.path.join(os.path.dirname(__file__), "watchdog.py")
_END_SECONDS = 2


@cache
def _watchdog() -> tuple[str, int]:
    """Start the process that kills our bots when we exit. Return its marker and its pipe.

    PR_SET_PDEATHSIG would do less: it is Linux's alone, and misses a bot's own children.
    """
    mark = secrets.token_hex(8)
    source, sink = os.pipe()
    os.posix_spawn(
        sys.executable,
        [sys.executable, "-I", *(["-S"] if sys.platform == "linux" else []), _SCRIPT, mark],
        {},
        file_actions=[
            (os.POSIX_SPAWN_DUP2, source, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, 1, 2),
        ],
        setpgroup=0,
    )
    os.close(source)
    return mark, sink


@contextlib.contextmanager
def _awaiting_children_of(pid: int) -> Iterator[None]:
    """On leaving, wait a while for a process's children to end.

    A sandbox's first process ends only after all the others, so the kernel's work of ending them
    does not fall on the next bot's move.
    """
    children = children_of(pid, pid)
    yield
    give_up = time.monotonic() + _END_SECONDS
    while any(map(is_alive, children)) and time.monotonic() < give_up:
        time.sleep(0.0002)


class PosixChild:
    def __init__(
        self, argv: Sequence[str], folder: str, env: Mapping[str, str], files: Sequence[int] = ()
    ) -> None:
        """Start the program. It inherits the descriptors `files`, which only bubblewrap needs."""
        self._is_sandbox = bool(files)
        self._mark = f"{_watchdog()[0]}.{secrets.token_hex(8)}"
        self._process = process = subprocess.Popen(
            argv,
            cwd=folder,
            env={**env, MARK: self._mark},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            pass_fds=files,
            start_new_session=True,
        )
        self.pid = process.pid
        self._tree: set[int] = set()
        self._tree_found = 0.0
        self._toggle_watchdog()
        assert process.stdin and process.stdout and process.stderr
        self._input = process.stdin
        self._output = process.stdout
        self._errors = process.stderr
        for pipe in (self._input, self._output, self._errors):
            os.set_blocking(pipe.fileno(), False)
        with contextlib.suppress(OSError, AttributeError):  # only Linux lets a whole batch fit
            fcntl.fcntl(self._input, fcntl.F_SETPIPE_SZ, 1 << 18)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)

    def write(self, data: bytes | memoryview) -> int:
        try:
            return os.write(self._input.fileno(), data)
        except BlockingIOError:
            return 0
        except BrokenPipeError:
            return len(data)

    def read_output(self, milliseconds: int = 0) -> bytes | None:
        if milliseconds and not self._poll.poll(milliseconds):
            return None
        return self._output.read(1 << 16)

    def read_errors(self) -> bytes | None:
        return self._errors.read(1 << 16)

    async def wait_for_output(self) -> None:
        await trio.lowlevel.wait_readable(self._output)

    async def wait_for_errors(self) -> None:
        await trio.lowlevel.wait_readable(self._errors)

    async def wait_for_room(self) -> None:
        await trio.lowlevel.wait_writable(self._input)

    def end_input(self) -> None:
        self._input.close()

    def close_pipes(self) -> None:
        for pipe in (self._input, self._output, self._errors):
            pipe.close()

    def _toggle_watchdog(self) -> None:
        """Tell the watchdog to start watching this process group, or on the second call to stop."""
        with contextlib.suppress(BrokenPipeError):
            os.write(_watchdog()[1], b"%d\n" % self.pid)

    def status(self) -> int | None:
        return self._process.poll()

    def pids(self) -> set[int]:
        """Return its processes as they were a moment ago, since finding them is costly."""
        import psutil

        if time.monotonic() - self._tree_found > 0.4:
            self._tree_found = time.monotonic()
            self._tree = {self.pid, *marked_pids(self._mark)}
            with contextlib.suppress(psutil.Error):
                children = psutil.Process(self.pid).children(recursive=True)
                self._tree |= {child.pid for child in children}
        return self._tree

    def kill(self) -> None:
        with _awaiting_children_of(self.pid) if self._is_sandbox else contextlib.nullcontext():
            send_signal(-self.pid, signal.SIGKILL)
            self._process.wait()
        if not self._is_sandbox:  # in which every process ends with the first
            kill_marked(self._mark)
        self._toggle_watchdog()
