"""Find and kill the processes of bots, even those that have left their group.

Run as a script, it is the watchdog that kills them if the arena dies. One starts with every worker,
so this file imports as little as it can, and nothing of ours.
"""

import contextlib
import os
import signal
import sys

# Everything that a bot starts inherits this variable, so it can be found after it has left the
# bot's process group.
MARK = "CRIBBAGE_ARENA_PROCESS"


def send_signal(target: int, number: int) -> None:
    """Send a signal to a process, or to a process group if `target` is negative."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(target, number)


def _marked_by_psutil(mark: str) -> list[int]:
    import psutil

    found = []
    for process in psutil.process_iter():
        # macOS refuses to show some processes' variables, in each of these ways.
        with contextlib.suppress(psutil.Error, OSError, SystemError):
            if (process.environ() or {}).get(MARK, "").startswith(mark):
                found.append(process.pid)
    return found


def marked_pids(mark: str) -> list[int]:
    if not os.path.exists("/proc/self/environ"):
        return _marked_by_psutil(mark)
    # Ten times as fast as psutil, and this runs whenever a bot stops.
    found = []
    wanted = f"{MARK}={mark}".encode()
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


def kill_marked(mark: str) -> None:
    for _ in range(50):  # a process may fork between the look and the signal
        strays = marked_pids(mark)
        if not strays:
            return
        for pid in strays:
            send_signal(pid, signal.SIGKILL)


def _watch_parent(mark: str) -> None:
    groups: set[int] = set()
    for line in sys.stdin:  # ends when the parent does, even by SIGKILL
        groups ^= {int(line)}
    for group in groups:
        send_signal(-group, signal.SIGKILL)
    kill_marked(mark)


if __name__ == "__main__":
    _watch_parent(sys.argv[1])
