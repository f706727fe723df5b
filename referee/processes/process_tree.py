"""Run a child process with all that it starts, and end them all."""

import contextlib
import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache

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


def uses_over(pids: Collection[int], limit: int) -> bool:
    """Return whether these processes hold more than `limit` bytes, counting shared pages once.

    An address-space limit would stop Java, Go and JavaScript, which reserve far more than they use.
    """
    import psutil

    def total(size: Callable[[psutil.Process], int]) -> int:
        found = 0
        for pid in pids:
            with contextlib.suppress(psutil.Error, OSError, SystemError):
                found += size(psutil.Process(pid))
        return found

    def share(process: psutil.Process) -> int:
        try:
            sizes = process.memory_full_info()
        except psutil.AccessDenied:  # as on macOS, where shared pages then count each time
            return process.memory_info().rss
        return getattr(sizes, "pss", sizes.uss)

    # The plain sum is far quicker to take, and is never the smaller.
    return total(lambda process: process.memory_info().rss) > limit and total(share) > limit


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


class Child:
    """A program on three pipes, together with everything that it goes on to start."""

    def __init__(
        self, argv: Sequence[str], folder: str, env: Mapping[str, str], files: Sequence[int] = ()
    ) -> None:
        """Start the program.

        It inherits the descriptors `files`, which only bubblewrap is given.
        """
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
        self.stdin = process.stdin
        self.stdout = process.stdout
        self.stderr = process.stderr
        for pipe in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(pipe.fileno(), False)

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
        """End the whole tree and reap the child. The pipes stay open, to be read to the end."""
        with _awaiting_children_of(self.pid) if self._is_sandbox else contextlib.nullcontext():
            send_signal(-self.pid, signal.SIGKILL)
            self._process.wait()
        if not self._is_sandbox:  # in which every process ends with the first
            kill_marked(self._mark)
        self._toggle_watchdog()
