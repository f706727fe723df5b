"""Where blocks are played: on worker processes here, or on a cluster."""

import time
from typing import Protocol

from arena.tournament.work import Block, BlockResult, Order, Preparation, Worker, WorkerLost


class WorkerPool(Protocol):
    """Each method but `drop` blocks, and is called on a thread."""

    jobs: int

    def recount(self) -> None:
        """Raise `jobs`, if more workers have come."""

    def prepare(self, order: Preparation) -> BlockResult: ...
    def play(self, job: int, block: Block) -> BlockResult: ...
    def drop(self, job: int) -> None:
        """Give up the block that this job is playing."""

    def close(self) -> None: ...


class LocalPool:
    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._workers = {job: Worker() for job in range(jobs)}
        self._leaving: list[Worker] = []

    def recount(self) -> None:
        """Its jobs never change."""

    def prepare(self, order: Preparation) -> BlockResult:
        return self._do(0, Order(preparation=order))

    def play(self, job: int, block: Block) -> BlockResult:
        return self._do(job, Order(block))

    def _do(self, job: int, order: Order) -> BlockResult:
        if job not in self._workers:
            self._workers[job] = Worker()
        worker = self._workers[job]
        try:
            return worker.do(order)
        except WorkerLost:
            if self._workers.get(job) is worker:
                del self._workers[job]
            worker.reap(1)
            raise

    def drop(self, job: int) -> None:
        if worker := self._workers.pop(job, None):
            worker.dismiss()
            self._leaving.append(worker)

    def close(self) -> None:
        for job in list(self._workers):
            self.drop(job)
        deadline = time.monotonic() + 1.2
        for worker in self._leaving:
            worker.reap(max(deadline - time.monotonic(), 0))
