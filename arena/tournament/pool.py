"""This module defines where blocks are played: on worker processes here, or on a cluster."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, cast

from msgspec.structs import replace

from arena.tournament.work import Block, BlockResult, Preparation, WorkItem, start_worker
from arena.workers import LEAVING_SECONDS, Worker, WorkerLost
from referee.processes.system import usable_cores


class WorkerPool(Protocol):
    """A pool starts nothing until it is used. Each method but `drop` is called on a thread."""

    jobs: int

    def recount(self, useful: int) -> None:
        """Raise `jobs` if more workers are available, up to the number that would be `useful`."""

    def prepare(self, order: Preparation) -> BlockResult: ...
    def play(self, job: int, block: Block) -> BlockResult: ...
    def drop(self, job: int) -> None:
        """Give up the block that this job is playing."""

    def close(self) -> None: ...


class LocalPool:
    def __init__(self, most: int | None = None) -> None:
        """Make a pool of at `most` so many jobs, or else one for each core."""
        self.jobs = 0
        self._most = most or usable_cores()
        self._workers: dict[int, Worker] = {}
        self._leaving: list[Worker] = []
        self._lock = threading.Lock()
        self._closed = False

    def recount(self, useful: int) -> None:
        for job in range(self.jobs, min(self._most, useful)):
            self._worker(job)  # they all start while the first prepares the bots
            self.jobs += 1

    def prepare(self, order: Preparation) -> BlockResult:
        if bots := [bot for bot in order.bots if not bot.version]:
            return self._do(0, WorkItem(preparation=replace(order, bots=bots)))
        return BlockResult()

    def play(self, job: int, block: Block) -> BlockResult:
        return self._do(job, WorkItem(block))

    def _worker(self, job: int) -> Worker:
        with self._lock:  # a thread that was abandoned must not start one after `close`
            if self._closed:
                raise WorkerLost("the pool is closed")
            if job not in self._workers:
                self._workers[job] = start_worker()
            return self._workers[job]

    def _do(self, job: int, order: WorkItem) -> BlockResult:
        worker = self._worker(job)
        try:
            return cast(BlockResult, worker.ask(order))
        except WorkerLost:
            with self._lock:
                if self._workers.get(job) is worker:
                    del self._workers[job]
            worker.close()
            raise

    def drop(self, job: int) -> None:
        with self._lock:
            worker = self._workers.pop(job, None)
        if worker:
            worker.end_input()
            self._leaving.append(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for job in list(self._workers):
            self.drop(job)
        deadline = time.monotonic() + LEAVING_SECONDS
        for worker in self._leaving:
            worker.close(max(deadline - time.monotonic(), 0))


def open_pool(
    jobs: int | None, cluster: str | None, private: Sequence[Path], folder: Path
) -> WorkerPool:
    """Open a pool here, or on the Dask `cluster`, to which nothing `private` is shipped.

    The answers and the calls that a cluster saves are brought back to the `folder`.
    """
    if not cluster:
        return LocalPool(jobs)
    from arena.tournament.cluster import ClusterPool

    return ClusterPool(cluster, jobs, private, folder)
