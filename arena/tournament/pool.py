"""Where blocks are played: on worker processes here, or on a cluster."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, cast

from msgspec.structs import replace

from arena.tournament.work import Block, BlockResult, Preparation, block_workers
from arena.workers import LEAVING_SECONDS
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
        self._workers = block_workers()

    def recount(self, useful: int) -> None:
        if (jobs := min(self._most, useful)) > self.jobs:
            self._workers.start(jobs)  # they all load while the first prepares the bots
            self.jobs = jobs

    def prepare(self, order: Preparation) -> BlockResult:
        if bots := [bot for bot in order.bots if not bot.version]:
            return cast(BlockResult, self._workers.ask(replace(order, bots=bots)))
        return BlockResult()

    def play(self, job: int, block: Block) -> BlockResult:
        return cast(BlockResult, self._workers.ask(block, job))

    def drop(self, job: int) -> None:
        self._workers.dismiss(job)

    def close(self) -> None:
        self._workers.close(LEAVING_SECONDS)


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
