"""A worker pool whose jobs are the threads of a Dask cluster's workers."""

import io
import logging
import secrets
import tarfile
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, BadInput
from arena.store.botfiles import files_in
from arena.tournament import dask_worker, mirror
from arena.tournament.release import describer, mismatch, scheduler_dask
from arena.tournament.work import Block, BlockResult, Preparation
from arena.workers import WorkerLost
from referee.match.settings import BotSpec

MAX_BUNDLE_BYTES = 512 << 20
_CONNECT_SECONDS = 5
_NO_WORKER_SECONDS = 30
_EXCHANGE_SECONDS = 60  # more than the 30 for which a scheduler tries a worker that has just died


def _folders(bots: Iterable[BotSpec]) -> set[str]:
    return {member.dir for bot in bots for member in bot.members if member.has_files}


def _have_the_same_files(one: BotSpec, other: BotSpec) -> bool:
    files = [(each.dir, each.run) for each in one.members]
    return files == [(each.dir, each.run) for each in other.members]


def _pack(order: Preparation, private: Sequence[Path]) -> dict[str, bytes]:
    """Pack each bot folder as a tar file, without anything that holds the seed."""
    archives = {}
    size = 0
    members = [member for bot in order.bots for member in bot.members]
    for folder in map(Path, _folders(order.bots)):
        own = (order.settings.sandbox_for(bot) for bot in members if bot.dir == str(folder))
        sandbox = next(filter(None, own), None)
        hidden = [*private, *map(Path, sandbox.hidden if sandbox else ())]
        hidden = [path for path in hidden if not folder.is_relative_to(path)]
        with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", dereference=True) as archive:
            for path in files_in(folder):
                real = path.resolve()  # a stranger's link must not carry files into the sandbox
                allowed = not sandbox or real.is_relative_to(folder)
                if allowed and not any(map(real.is_relative_to, hidden)):
                    size += path.stat().st_size
                    if size > MAX_BUNDLE_BYTES:
                        raise BadInput(
                            f"{folder}: over {MAX_BUNDLE_BYTES >> 20} MB of bot files would be"
                            " shipped. Give each bot a folder of its own"
                        )
                    archive.add(path, path.relative_to(folder))
        archives[str(folder)] = data.getvalue()
    return archives


class ClusterPool:
    def __init__(
        self, address: str, jobs: int | None, private: Sequence[Path], folder: Path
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
        self._address = address
        self._run = secrets.token_hex(8)
        self._wanted_jobs = jobs
        self._private = private
        self._folder = folder
        self._mirrored: dict[str, dict[str, int]] = {}  # by worker and file, the bytes both have
        self._mirroring = threading.Lock()
        self._release = describer()()
        self._worker_timeout: float = _NO_WORKER_SECONDS
        self._client: Any = None
        self._closed = False
        self._bundles: list[tuple[list[BotSpec], Any]] = []  # the bots in each, and its future
        self._job_workers: list[str] = []
        self._futures: dict[int, Any] = {}
        self.jobs = 0

    def _connect(self) -> None:
        address = self._address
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
        if self._closed:  # while this thread, which was abandoned, was connecting
            self.close()
            raise WorkerLost("the pool is closed")

    def recount(self, useful: int = 0) -> None:
        """Update the jobs.

        Each keeps its worker while that lives, and a new worker's threads are new jobs.
        """
        if not self._client:
            return
        with self._failures():
            threads = Counter(self._threads(self._worker_timeout))
            new = [worker for worker in threads if worker not in self._job_workers]
            releases = self._client.run(describer(), workers=new, on_error="ignore") if new else {}
        for worker, release in releases.items():
            if release != self._release:
                raise ArenaError(mismatch(worker, release, self._release))
        with self._failures():
            self._mirror(threads)
        spare = list((threads - Counter(self._job_workers)).elements())
        job_workers = []
        for home in self._job_workers:
            if home in threads:
                job_workers.append(home)
            elif spare:
                job_workers.append(spare.pop())
        by_turn = sorted((spare[:n].count(home), home) for n, home in enumerate(spare))
        self._job_workers = [*job_workers, *(home for _, home in by_turn)]
        self.jobs = self._wanted_jobs or max(self.jobs, len(self._job_workers))

    def _mirror(self, workers: Iterable[str]) -> None:
        """Give each live worker the answers and calls that it lacks, and take its new ones."""
        options = {"on_error": "ignore", "callback_timeout": _EXCHANGE_SECONDS}
        with self._mirroring:
            for worker in self._client.nthreads().keys() & workers:
                known = self._mirrored.setdefault(worker, {})
                ours = mirror.tails_in(self._folder, known)
                replies = self._client.run(
                    dask_worker.exchange, self._run, known, ours, workers=[worker], **options
                )
                for theirs in replies.values():
                    mirror.extend(self._folder, theirs)
                    for name, (offset, data) in (ours | theirs).items():
                        known[name] = offset + len(data)

    def _threads(self, timeout: float) -> list[str]:
        """Return a worker's address for each of its threads, once there are any."""
        deadline = time.monotonic() + timeout
        while not (threads := self._client.nthreads()):
            if time.monotonic() > deadline:
                raise ArenaError(
                    f"the cluster at {self._address} has had no workers for {timeout:g} s."
                    " If they take longer to come, raise `start_time`"
                )
            time.sleep(0.2)
        return list(Counter(threads).elements())

    def _submit(self, bots: Sequence[BotSpec], block: Block | None, home: str) -> Any:
        """Submit a task.

        The worker named is preferred, because it has this match's bots running.
        """
        return self._client.submit(
            dask_worker.do,
            [
                future
                for shipped, future in self._bundles
                if any(_have_the_same_files(a, b) for a in shipped for b in bots)
            ],
            block,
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
                self._threads(self._worker_timeout)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (self._dask.KilledWorker, CancelledError) as error:
            raise WorkerLost(f"the cluster dropped it ({type(error).__name__})") from None
        except ArenaError:
            raise
        except Exception as error:
            raise ArenaError(
                f"the cluster at {self._address} failed: {error!r}."
                " Is it still up, with this release of cribbage-arena on every machine?"
            ) from None

    def prepare(self, order: Preparation) -> BlockResult:
        archives = _pack(order, self._private)
        if not self._client:
            self._connect()
        self._worker_timeout = max(_NO_WORKER_SECONDS, order.settings.start_time)
        # As a task's result, and not scattered, a shipment outlives the loss of any worker. The
        # task also makes an adaptive cluster start its first one.
        bundle = dask_worker.BotBundle(
            self._run, len(self._bundles), self._release, order, archives
        )
        future = self._client.submit(dask_worker.hold, bundle, pure=False)
        self._bundles.append((order.bots, future))
        self.recount()
        futures = [self._submit(order.bots, None, home) for home in set(self._job_workers)]
        return next((result for result in map(self._wait, futures) if result.fatal), BlockResult())

    def play(self, job: int, block: Block) -> BlockResult:
        try:
            home = self._job_workers[job % len(self._job_workers)]
            self._futures[job] = self._submit(block.bots, block, home)
        except Exception as error:
            raise ArenaError(f"the cluster at {self._address} has gone: {error}") from None
        result = self._wait(self._futures[job])
        if result.rounds < block.rounds:  # another worker may be given the rest
            with self._failures():
                self._mirror([home, *self._mirrored])
        return result

    def drop(self, job: int) -> None:
        self._futures.pop(job, None)  # Dask forgets a task that nobody holds

    def close(self) -> None:
        self._closed = True
        if not self._client:
            return
        with suppress(Exception):
            self._mirror(set(self._job_workers))
        with suppress(Exception):
            self._client.run(
                dask_worker.clean_up, self._run, on_error="ignore", callback_timeout=1.5
            )
        with suppress(Exception):
            self._client.close(timeout=0.5)
