"""This module cuts work into pieces, and spreads them over every core."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from queue import SimpleQueue
from typing import TypeVar, cast

from arena.workers import Worker
from referee.processes.system import usable_cores

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_PIECE_BYTES = 1 << 19
_MOST_AHEAD = 32  # items
_SECONDS_ALONE = 0.3  # shorter work is done before other processes could have started


def pieces(
    items: Iterable[_In], size: int, bytes_of: Callable[[_In], int] = lambda item: 0
) -> Iterator[list[_In]]:
    """Yield lists of so many items, or of fewer where they are large."""
    piece: list[_In] = []
    piece_bytes = 0
    for item in items:
        piece.append(item)
        piece_bytes += bytes_of(item)
        if len(piece) == size or piece_bytes >= _PIECE_BYTES:
            yield piece
            piece = []
            piece_bytes = 0
    if piece:
        yield piece


def map_on_cores(
    work: Callable[[_In], _Out], items: Iterable[_In], jobs: int | None = None
) -> Generator[_Out, None, None]:
    """Yield the result of `work` on each item, in order. A moment's items are read ahead."""
    source = iter(items)
    cores = jobs or usable_cores()
    began = time.monotonic()
    for done, item in enumerate(source, 1):
        yield work(item)
        if cores > 1 and time.monotonic() - began > _SECONDS_ALONE:
            wanted = min(2 * done, _MOST_AHEAD)
            ahead = list(islice(source, wanted))
            if len(ahead) < wanted:  # it will be done about as soon as workers could do it
                yield from map(work, ahead)
            else:
                yield from _map_on_workers(work, chain(ahead, source), cores)


def _in_order(futures: Iterable[Future[_Out]], ahead: int) -> Iterator[_Out]:
    """Yield each future's result, with only so many started before they are needed."""
    waiting: deque[Future[_Out]] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > ahead:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _map_on_workers(work: Callable[[_In], _Out], items: Iterator[_In], size: int) -> Iterator[_Out]:
    workers: list[Worker] = []
    idle: SimpleQueue[Worker] = SimpleQueue()

    def work_on(item: _In) -> _Out:
        worker = idle.get()
        try:
            return cast(_Out, worker.ask((work, (item,))))
        finally:
            idle.put(worker)

    def start(item: _In) -> Future[_Out]:
        if len(workers) < size:
            workers.append(Worker())
            idle.put(workers[-1])
        return threads.submit(work_on, item)

    with ThreadPoolExecutor(size) as threads:
        try:
            yield from _in_order(map(start, items), 2 * size)
        finally:
            for worker in workers:
                worker.close()
