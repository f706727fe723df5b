"""This module runs a child and all that it starts, with a watchdog to end them if we die.

The guardian runs this file as a script, so it imports nothing of ours.
"""

import contextlib
import os
import secrets
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache

# Everything that a bot starts inherits this variable, so it can be found after it has left the
# bot's process group.
_MARK = "CRIBBAGE_ARENA_PROCESS"


def _signal(target: int, number: int) -> None:
    """Send a signal to a process, or to a process group if `target` is negative."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(target, number)


def _marked_by_psutil(mark: str) -> list[int]:
    import psutil

    found = []
    for process in psutil.process_iter():
        # macOS refuses to show some processes' variables, in each of these ways.
        with contextlib.suppress(psutil.Error, OSError, SystemError):
            if (process.environ() or {}).get(_MARK, "").startswith(mark):
                found.append(process.pid)
    return found


def _marked_pids(mark: str) -> list[int]:
    if not os.path.exists("/proc/self/environ"):
        return _marked_by_psutil(mark)
    # Ten times as fast as psutil, and this runs whenever a bot stops.
    found = []
    wanted = f"{_MARK}={mark}".encode()
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            descriptor = os.open(f"/proc/{name}/environ", os.O_RDONLY)
            try:
                if wanted in os.read(descriptor, 1 << 18):
                    found.append(int(name))
            finally:
                os.close(descriptor)
        except OSError:
            continue
    return found


def _kill_marked(mark: str) -> None:
    for _ in range(50):  # a process may fork between the look and the signal
        strays = _marked_pids(mark)
        if not strays:
            return
        for pid in strays:
            _signal(pid, signal.SIGKILL)


@cache
def _watchdog() -> tuple[str, int]:
    """Start the process that kills our bots when we exit. Return its marker and its pipe.

    PR_SET_PDEATHSIG would do less: it is Linux's alone, and misses a bot's own children.
    """
    mark = secrets.token_hex(8)
    source, sink = os.pipe()
    os.posix_spawn(
        sys.executable,
        [sys.executable, "-I", *(["-S"] if sys.platform == "linux" else []), __file__, mark],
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


def _watch_parent(mark: str) -> None:
    groups: set[int] = set()
    for line in sys.stdin:  # ends when the parent does, even by SIGKILL
        groups ^= {int(line)}
    for group in groups:
        _signal(-group, signal.SIGKILL)
    _kill_marked(mark)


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
    with contextlib.ExitStack() as stack:
        children = select.poll()
        with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{pid}/children") as listed:
            for child in listed.read().split():
                stack.callback(os.close, descriptor := os.pidfd_open(int(child)))
                children.register(descriptor)
                stack.callback(children.poll, 2000)
        yield


class Child:
    """A `Child` is a program on three pipes, together with everything that it goes on to start."""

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
            env={**env, _MARK: self._mark},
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
            self._tree = {self.pid, *_marked_pids(self._mark)}
            with contextlib.suppress(psutil.Error):
                children = psutil.Process(self.pid).children(recursive=True)
                self._tree |= {child.pid for child in children}
        return self._tree

    def kill(self) -> None:
        """End the whole tree and reap the child. The pipes stay open, to be read to the end."""
        with _awaiting_children_of(self.pid) if self._is_sandbox else contextlib.nullcontext():
            _signal(-self.pid, signal.SIGKILL)
            self._process.wait()
        if not self._is_sandbox:  # in which every process ends with the first
            _kill_marked(self._mark)
        self._toggle_watchdog()


if __name__ == "__main__":
    _watch_parent(sys.argv[1])
