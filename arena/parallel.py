"""Cut work into pieces, and spread them over every core."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

from arena.workers import Workers
from referee.processes.system import usable_cores

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_PIECE_BYTES = 1 << 19
_AHEAD = 8  # items for each job, that may be done before they are wanted
_QUEUE = 2  # items that a worker has, so that it is not idle while this process does one
SECONDS_ALONE = 0.1  # shorter work is not worth starting workers for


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


def _load(work: object) -> None:
    """Do nothing. A worker that has been sent `work` has imported what it needs."""


def _done_here(work: Callable[[_In], _Out], item: _In) -> Future[_Out]:
    outcome: Future[_Out] = Future()
    try:
        outcome.set_result(work(item))
    except Exception as error:
        outcome.set_exception(error)
    return outcome


def map_on_cores(
    work: Callable[[_In], _Out], items: Iterable[_In], jobs: int | None = None
) -> Generator[_Out, None, None]:
    """Yield the result of `work` on each item, in order, reading a few items ahead.

    This process is one of the jobs, so it never waits for a worker to load.
    """
    pickle.dumps(work)  # so that work which no worker could be sent fails on short inputs too
    cores = jobs or usable_cores()
    began = time.monotonic()
    loading: list[Future[None]] = []
    outcomes: deque[Future[_Out]] = deque()
    with ThreadPoolExecutor(max(cores - 1, 1)) as threads, closing(Workers()) as workers:
        for item in items:
            if not loading and time.monotonic() - began >= SECONDS_ALONE:
                loading = [threads.submit(workers.ask, (_load, [work])) for _ in range(cores - 1)]
            ready = sum(each.done() for each in loading)
            if sum(not each.done() for each in outcomes) < _QUEUE * ready:
                outcomes.append(threads.submit(workers.ask, (work, [item])))
            else:
                outcomes.append(_done_here(work, item))
            while outcomes and (outcomes[0].done() or len(outcomes) > _AHEAD * cores):
                yield outcomes.popleft().result()
        while outcomes:
            yield outcomes.popleft().result()
