"""A pool whose jobs are the threads of a Dask cluster's workers."""

import io
import logging
import secrets
import tarfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, BadInput
from arena.store import Plan, files_in
from arena.tournament import dask_worker
from arena.tournament.release import describer, mismatch, scheduler_dask
from arena.tournament.work import Block, BlockResult, Order, Preparation, WorkerLost

MAX_SHIPMENT = 512 << 20
_CONNECT_SECONDS = 5
_NO_WORKER_SECONDS = 30


def _pack(plan: Plan, private: list[Path]) -> dict[str, bytes]:
    """Each bot folder as a tar file, without what holds the seed."""
    parcels, size = {}, 0
    for folder in {Path(bot.dir) for bot in plan.members if bot.kind != "house"}:
        hidden = [
            *private,
            *map(Path, plan.settings.sandbox.hidden if plan.settings.sandbox else ()),
        ]
        hidden = [path for path in hidden if not folder.is_relative_to(path)]
        with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", dereference=True) as parcel:
            for path in files_in(folder):
                real = path.resolve()  # a stranger's link must not carry files into the sandbox
                allowed = not plan.settings.sandbox or real.is_relative_to(folder)
                if allowed and not any(map(real.is_relative_to, hidden)):
                    size += path.stat().st_size
                    if size > MAX_SHIPMENT:
                        raise BadInput(
                            f"{folder}: over {MAX_SHIPMENT >> 20} MB of bot files would be shipped."
                            " Give each bot a folder of its own"
                        )
                    parcel.add(path, path.relative_to(folder))
        parcels[str(folder)] = data.getvalue()
    return parcels


class ClusterPool:
    def __init__(
        self, address: str, jobs: int | None, plan: Plan, private: list[Path], strict: bool
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise BadInput(
                "--cluster needs Dask, from the extra `cluster`. In the checkout, run"
                ' `pip install ".[cluster]"`; that is, install cribbage-arena[cluster]'
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._dask: Any = distributed
        self._address, self._run = address, secrets.token_hex(8)
        parcels = _pack(plan, private)
        theirs = scheduler_dask(address, _CONNECT_SECONDS / 5)
        if theirs not in (None, ours := metadata.version("distributed")):
            raise ArenaError(
                f"the scheduler at {address} has Dask {theirs}, but this machine has Dask {ours}."
                " Install the same on every machine"
            )
        try:
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise BadInput(f"no Dask scheduler answers at {address}: {error}") from None
        self._release, self._wanted_jobs = describer()(), jobs
        self._patience = max(_NO_WORKER_SECONDS, plan.settings.start_time)
        self._homes: list[str] = []
        self._futures: dict[int, Any] = {}
        self.jobs = 0
        # As a task's result, and not scattered, the shipment outlives the loss of any worker. The
        # task also makes an adaptive cluster start its first one.
        preparation = Preparation(plan.bots, plan.settings, strict)
        shipment = dask_worker.Shipment(self._run, self._release, preparation, parcels)
        self._shipment = self._client.submit(dask_worker.hold, shipment, pure=False)
        try:
            self.recount()
        except BaseException:
            self._client.close()
            raise

    def recount(self) -> None:
        """A job keeps its worker while that lives, and a new worker's threads are new jobs."""
        with self._failures():
            threads = Counter(self._threads(self._patience))
            new = [worker for worker in threads if worker not in self._homes]
            releases = self._client.run(describer(), workers=new, on_error="ignore") if new else {}
        for worker, release in releases.items():
            if release != self._release:
                raise ArenaError(mismatch(worker, release, self._release))
        spare = list((threads - Counter(self._homes)).elements())
        homes = [home if home in threads else spare.pop() if spare else "" for home in self._homes]
        by_turn = sorted((spare[:n].count(home), home) for n, home in enumerate(spare))
        self._homes = [*filter(None, homes), *(home for _, home in by_turn)]
        self.jobs = self._wanted_jobs or max(self.jobs, len(self._homes))

    def _threads(self, patience: float) -> list[str]:
        """A worker's address for each of its threads, once there are any."""
        deadline = time.monotonic() + patience
        while not (threads := self._client.nthreads()):
            if time.monotonic() > deadline:
                raise ArenaError(
                    f"the cluster at {self._address} has had no workers for {patience:g} s."
                    " If they take longer to come, raise `start_time`"
                )
            time.sleep(0.2)
        return list(Counter(threads).elements())

    def _submit(self, order: Order | None, home: str) -> Any:
        """The worker named is preferred, because it has this match's bots running."""
        return self._client.submit(
            dask_worker.do,
            self._shipment,
            order,
            pure=False,
            workers=[home],
            allow_other_workers=True,
        )

    def _wait(self, future: Any) -> BlockResult:
        with self._failures():
            while True:
                with suppress(TimeoutError):
                    result: BlockResult = future.result(timeout=2)
                    return result
                self._threads(self._patience)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (self._dask.KilledWorker, CancelledError) as error:
            raise WorkerLost(f"the cluster dropped it ({type(error).__name__})") from None
        except (ArenaError, WorkerLost):
            raise
        except Exception as error:
            raise ArenaError(
                f"the cluster at {self._address} failed: {error!r}."
                " Is it still up, with this release of cribbage-arena on every machine?"
            ) from None

    def prepare(self, order: Preparation) -> BlockResult:
        futures = [self._submit(None, home) for home in set(self._homes)]
        return next((result for result in map(self._wait, futures) if result.fatal), BlockResult())

    def play(self, job: int, block: Block) -> BlockResult:
        try:
            self._futures[job] = self._submit(Order(block), self._homes[job % len(self._homes)])
        except Exception as error:
            raise ArenaError(f"the cluster at {self._address} has gone: {error}") from None
        return self._wait(self._futures[job])

    def drop(self, job: int) -> None:
        self._futures.pop(job, None)  # Dask forgets a task that nobody holds

    def close(self) -> None:
        with suppress(Exception):
            self._client.run(dask_worker.leave, self._run, on_error="ignore", callback_timeout=1.5)
        with suppress(Exception):
            self._client.close(timeout=0.5)
