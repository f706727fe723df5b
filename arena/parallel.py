"""Work that is cut into pieces and spread over every core."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from arena.errors import ArenaError
from referee.processes import usable_cores

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_SECONDS_ALONE = 0.5  # shorter work is done before other processes could have started


def pieces(items: Iterable[_In], size: int) -> Iterator[list[_In]]:
    source = iter(items)
    while piece := list(islice(source, size)):
        yield piece


def _follow_the_parent() -> None:
    """Begin a helper process, which ends however the parent does, and leaves Ctrl-C to it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def leave() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=leave, daemon=True).start()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Hold Ctrl-C back, so that a process started meanwhile never hears one while it loads."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def map_on_cores(work: Callable[[_In], _Out], items: Iterable[_In]) -> Iterator[_Out]:
    """The result of `work` on each item, in order. Only a few items are read ahead."""
    source, cores, began = iter(items), usable_cores(), time.monotonic()
    for item in source:
        yield work(item)
        if cores > 1 and time.monotonic() - began > _SECONDS_ALONE:
            break
    else:
        return
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _follow_the_parent)
    waiting: deque[Future[_Out]] = deque()
    try:
        for item in source:
            with _ctrl_c_held():
                waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * cores:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise ArenaError("a helper process was killed, perhaps for want of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
