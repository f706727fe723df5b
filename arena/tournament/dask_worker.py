"""The part of a run that executes on a Dask worker.

Blocks go to the same worker processes as on one machine. That keeps trio and signals out of
Dask's threads, and when a Dask worker is killed, their input ends and they stop their bots.
"""

import io
import os
import shutil
import socket
import tarfile
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from arena.store.answers import AnswerFiles
from arena.tournament import mirror
from arena.tournament.models import CALLS
from arena.tournament.release import describer, mismatch
from arena.tournament.work import Block, BlockResult, Preparation, block_workers
from arena.workers import LEAVING_SECONDS
from referee.match.settings import BotSpec

_IDLE_SECONDS = 4.0  # bots stop by themselves if the arena vanishes
_FORGET_SECONDS = 600.0  # and the rest is cleared away after this long


@dataclass(frozen=True)
class BotBundle:
    """Some bots, with their files."""

    run: str
    number: int  # among its run's
    release: str  # as the arena's machine describes its own
    preparation: Preparation
    archives: dict[str, bytes]  # a tar file for each folder on the arena's machine


class _Deployment:
    """A run's bots and worker processes on one Dask worker."""

    def __init__(self, run: str) -> None:
        from distributed import get_worker

        self._run = run
        self._root = Path(tempfile.mkdtemp(prefix="arena-", dir=get_worker().local_directory))
        self._folders: dict[str, str] = {}  # by their paths on the arena's machine
        self._preparing = threading.Lock()
        self._prepared: dict[int, BlockResult] = {}  # by shipment
        self._workers = block_workers(_IDLE_SECONDS)
        self._timer: threading.Timer | None = None

    def _moved(self, bots: list[BotSpec]) -> list[BotSpec]:
        def move(bot: BotSpec) -> BotSpec:
            if not bot.has_files:
                return bot
            new = self._folders[bot.dir]
            old = bot.dir + os.sep

            def moved(word: str) -> str:
                copy = os.path.join(new, word.removeprefix(old))
                return copy if word.startswith(old) and os.path.exists(copy) else word

            run = list(map(moved, bot.run))
            build = list(map(moved, bot.build))
            return replace(bot, dir=new, run=run, build=build)

        return [bot.with_each(move) for bot in bots]

    def prepare(self, bundle: BotBundle) -> BlockResult:
        """Unpack, build and greet a shipment's bots, unless that has been done."""
        if bundle.number not in self._prepared:
            with self._preparing:
                if bundle.number not in self._prepared:
                    self._unpack(bundle)
                    order = bundle.preparation
                    moved = replace(order, bots=self._moved(order.bots))
                    self._prepared[bundle.number] = self._do(moved, None)
        return self._prepared[bundle.number]

    def _unpack(self, bundle: BotBundle) -> None:
        for old, archive in bundle.archives.items():
            if old not in self._folders:
                new = self._root / str(len(self._folders))
                new.mkdir(exist_ok=True)
                with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                    files.extraction_filter = getattr(tarfile, "data_filter", None)
                    files.extractall(new)
                self._folders[old] = str(new)

    def play(self, block: Block) -> BlockResult:
        copy = _mirror_of(self._run)
        block = replace(
            block,
            bots=self._moved(block.bots),
            settings=replace(block.settings, calls=str(copy / CALLS)),
            answers=block.answers and AnswerFiles(copy / "answers" / block.answers.folder.name),
        )
        return self._do(block, block.match)

    def _do(self, order: Block | Preparation, match: object) -> BlockResult:
        with _lock:
            if self._timer:
                self._timer.cancel()
        result: BlockResult = self._workers.ask(order, match)
        with _lock:
            if self._workers.is_idle:
                if self._timer:
                    self._timer.cancel()
                self._timer = threading.Timer(_FORGET_SECONDS, clean_up, [self._run])
                self._timer.daemon = True
                self._timer.start()
        return result

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._workers.close(LEAVING_SECONDS)
        shutil.rmtree(self._root, ignore_errors=True)


_lock = threading.Lock()
_deployments: dict[str, _Deployment] = {}


def _mirror_of(run: str, worker: Any = None) -> Path:
    """Return the folder of this worker's copy of a run's saved answers and calls."""
    from distributed import get_worker

    return Path((worker or get_worker()).local_directory, f"arena-mirror-{run}")


def exchange(
    run: str, known: dict[str, int], tails: mirror.Tails, dask_worker: Any
) -> mirror.Tails:
    """Take what the arena has added to the mirrored files, and return what has been added here."""
    copy = _mirror_of(run, dask_worker)
    new = mirror.tails_in(copy, known)
    mirror.extend(copy, {name: tail for name, tail in tails.items() if name not in new})
    return new


def hold(bundle: BotBundle) -> BotBundle:
    return bundle


def do(bundles: list[BotBundle], block: Block | None) -> BlockResult:
    """Unpack, build and greet the bots if this worker has not yet, and then play any block."""
    run = bundles[0].run
    release = bundles[0].release
    with _lock:
        if run not in _deployments:
            if (own := describer()()) != release:
                return BlockResult(problem=mismatch(socket.gethostname(), own, release))
            _deployments[run] = _Deployment(run)
        deployment = _deployments[run]
    for bundle in bundles:
        if (prepared := deployment.prepare(bundle)).fatal:
            return prepared
    return deployment.play(block) if block else BlockResult()


def clean_up(run: str, dask_worker: Any = None) -> None:
    with _lock:
        deployment = _deployments.pop(run, None)
    if deployment:
        deployment.close()
    if dask_worker:
        shutil.rmtree(_mirror_of(run, dask_worker), ignore_errors=True)
