"""Read what processes use, leaving out any that has ended. All but memory needs Linux's `/proc`."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeAlias

HAS_PROC = sys.platform == "linux" and os.path.exists("/proc/thread-self/schedstat")
Tree: TypeAlias = dict[int, list[int]]  # each process's threads, with parents before children
# Fields of `stat`, counted from the one after the command's name.
_STATE = 0
_CHILDREN_TIMES = slice(13, 15)
_RESIDENT_PAGES = 21
_CORE = 36


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        # The kernel gives a long file a page at a time.
        return b"".join(iter(partial(os.read, descriptor, 1 << 16), b""))
    except OSError:
        return b""
    finally:
        os.close(descriptor)


def _stat(folder: str) -> list[bytes]:
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def is_alive(pid: int) -> bool:
    stat = _stat(f"/proc/{pid}")
    return bool(stat) and stat[_STATE] not in (b"Z", b"X")


def children_of(pid: int, thread: int) -> list[int]:
    return list(map(int, _read(f"/proc/{pid}/task/{thread}/children").split()))


def tree_of(root: int) -> Tree:
    tree = {}
    waiting = [root]
    for pid in waiting:
        with suppress(OSError):
            tree[pid] = list(map(int, os.listdir(f"/proc/{pid}/task")))
            for thread in tree[pid]:
                waiting += children_of(pid, thread)
    return tree


class Usage(NamedTuple):
    seconds: float  # on a core, counting threads and children that have ended
    resident: int  # bytes, with shared pages counted each time


def usage_of(pids: Iterable[int]) -> Usage:
    seconds = 0.0
    ticks = 0
    pages = 0
    for pid in pids:
        with suppress(OSError, IndexError):
            stat = _stat(f"/proc/{pid}")
            pages += int(stat[_RESIDENT_PAGES])
            ticks += sum(map(int, stat[_CHILDREN_TIMES]))
            seconds += time.clock_gettime(~pid << 3 | 2)  # as clock_getcpuclockid(3) numbers it
    return Usage(seconds + ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE"))


class Scheduling(NamedTuple):
    """A process tree's scheduler statistics at one moment."""

    time: float
    seconds: float  # on a core
    waits: dict[int, float]  # by thread, the seconds for which it has waited for a core
    wants_a_core: bool  # whether any thread is running or waiting to, just now


def scheduling_of(root: int) -> Scheduling:
    tree = tree_of(root)
    waits = {}
    wants_a_core = False
    for pid, threads in tree.items():
        for thread in threads:
            folder = f"/proc/{pid}/task/{thread}"
            with suppress(IndexError):
                waits[thread] = int(_read(f"{folder}/schedstat").split()[1]) / 1e9
                wants_a_core = wants_a_core or _stat(folder)[_STATE] == b"R"
    return Scheduling(time.monotonic(), usage_of(tree).seconds, waits, wants_a_core)


def current_core() -> int:
    return int(_stat("/proc/thread-self")[_CORE])


def deleted_files(pids: Iterable[int]) -> Iterator[os.stat_result]:
    """Yield the deleted files that these processes still hold open."""
    for pid in pids:
        with suppress(OSError):
            for name in os.listdir(f"/proc/{pid}/fd"):
                with suppress(OSError):
                    if not (found := os.stat(f"/proc/{pid}/fd/{name}")).st_nlink:
                        yield found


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
        except (psutil.AccessDenied, OSError):  # as on macOS. Shared pages then count each time.
            return process.memory_info().rss
        return getattr(sizes, "pss", sizes.uss)

    # The plain sum is far quicker to take, and is never the smaller.
    return total(lambda process: process.memory_info().rss) > limit and total(share) > limit
