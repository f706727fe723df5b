"""Run work in child processes.

A worker is `python -m arena.workers SERVICE`. Requests come in on its standard input, and the
outcome of each goes out. It has a session of its own, so Ctrl-C is left to the arena, and it leaves
when its input ends, so it never outlives the arena.
"""

import gc
import inspect
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from typing import Any, BinaryIO, TypeAlias, TypeVar

import trio

from arena.errors import ArenaError, first_cause
from arena.worker_process import start_process
from referee.processes.environment import tune_threads

_T = TypeVar("_T")
Handler: TypeAlias = Callable[[Any], Awaitable[object]]
LEAVING_SECONDS = 1.2  # for which a worker may tidy up once its input has ended
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # the work makes many objects, and hardly any cycles


class WorkerLost(ArenaError):
    """A worker has died, or has been dismissed, before it answered."""


class _Worker:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._process = process
        self._requests = process.stdin
        self._outcomes = process.stdout
        self.key: object = None  # of its last request

    def ask(self, request: bytes) -> tuple[Any, BaseException | None]:
        try:
            pickle.dump(request, self._requests)
            self._requests.flush()
            result, error = pickle.load(self._outcomes)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            raise WorkerLost("a worker process died, perhaps for want of memory") from None
        return result, error

    def end_input(self) -> None:
        """End its input, at which it gives up any request and exits. Any thread may call this."""
        with suppress(OSError):
            self._requests.close()

    def close(self, seconds: float = 0) -> None:
        """End its input, and kill it if it has not exited within so many seconds."""
        if not seconds:
            self._process.kill()
        self.end_input()
        try:
            self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            self._process.kill()  # which ends any bots that it has started
            self._process.wait()
        self._outcomes.close()


class Workers:
    """A pool of child processes, which grows as threads ask it for work.

    The `module` has a `service(*arguments)`, an async context that yields the handler of requests.
    By default each request is a function with its arguments.
    """

    launch = staticmethod(start_process)

    def __init__(self, module: str = "arena.workers", *arguments: str) -> None:
        self._service = module, arguments
        self._idle: list[_Worker] = []
        self._busy: list[_Worker] = []
        self._leaving: list[_Worker] = []
        self._lock = threading.Lock()
        self._is_closed = False

    @property
    def is_idle(self) -> bool:
        return not self._busy

    def start(self, count: int) -> None:
        """Start workers up to this number, so that they load before they are needed."""
        with self._lock:
            while len(self._idle) + len(self._busy) < count and not self._is_closed:
                self._idle.append(_Worker(self.launch(*self._service)))

    def _take(self, key: object) -> _Worker:
        with self._lock:
            if self._is_closed:
                raise WorkerLost("the pool is closed")
            if self._idle:
                worker = max(self._idle, key=lambda each: (each.key == key, each.key is None))
                self._idle.remove(worker)
            else:
                worker = _Worker(self.launch(*self._service))
            worker.key = key
            self._busy.append(worker)
            return worker

    def _ask(self, worker: _Worker, request: bytes) -> Any:
        try:
            result, error = worker.ask(request)
        except WorkerLost:
            if self._release(worker):
                worker.close()
            raise
        self._release(worker, self._idle)
        if error:
            raise error
        return result

    def _release(self, worker: _Worker, to: list[_Worker] | None = None) -> bool:
        """Take a worker off the busy list. Return False if it has been dismissed meanwhile."""
        with self._lock:
            if worker not in self._busy:
                return False
            self._busy.remove(worker)
            if to is not None:
                to.append(worker)
            return True

    def ask(self, request: object, key: object = None) -> Any:
        """Return the handler's result, or raise what it raised.

        A worker whose last request had the same `key` is preferred.
        """
        data = pickle.dumps(request)
        return self._ask(self._take(key), data)

    async def call(self, function: Callable[..., Awaitable[_T] | _T], *args: object) -> _T:
        """Return what a module's function returns or raises. Cancelling it kills its worker."""
        request = pickle.dumps((function, args))  # now, before another task changes the arguments
        ticket = object()
        worker = self._take(ticket)
        try:
            result: _T = await trio.to_thread.run_sync(
                self._ask, worker, request, abandon_on_cancel=True, limiter=trio.CapacityLimiter(1)
            )
        finally:
            if worker.key is ticket and self._release(worker):
                worker.close()
        return result

    def dismiss(self, key: object) -> None:
        """Have the worker that is busy with this key give up its request and leave."""
        for worker in list(self._busy):
            if worker.key == key and self._release(worker, self._leaving):
                worker.end_input()

    def close(self, seconds: float = 0) -> None:
        """End every worker. They have so many seconds to tidy up, and are then killed."""
        with self._lock:
            self._is_closed = True
            workers = [*self._idle, *self._busy, *self._leaving]
            self._idle, self._busy, self._leaving = [], [], []
        if seconds:
            for worker in workers:
                worker.end_input()
        deadline = time.monotonic() + seconds
        for worker in workers:
            worker.close(max(deadline - time.monotonic(), 0))


@asynccontextmanager
async def service() -> AsyncIterator[Handler]:
    tune_threads()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    async def call(request: tuple[Callable[..., object], tuple[object, ...]]) -> object:
        function, args = request
        result = function(*args)
        return await result if inspect.isawaitable(result) else result

    yield call


class _Child:
    """The worker's own side. A thread reads its input, so the end is seen even while it is busy."""

    def __init__(self) -> None:
        self._inbox, self._requests = trio.open_memory_channel[bytes](1)
        self._handling = trio.CancelScope()

    def _read_input(self, source: BinaryIO, token: trio.lowlevel.TrioToken) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                token.run_sync_soon(self._inbox.send_nowait, pickle.load(source))
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(self._handling.cancel)
        time.sleep(LEAVING_SECONDS)
        os._exit(1)

    async def serve(self, module: str, arguments: list[str]) -> None:
        outcomes = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # so that nothing which is printed can be taken for an outcome
        requests = os.fdopen(os.dup(0), "rb")
        with open(os.devnull) as nothing:  # on Windows, a library that loads would wait on the read
            os.dup2(nothing.fileno(), 0)
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._read_input, args=[requests, token], daemon=True).start()
        async with import_module(module).service(*arguments) as handle:
            with self._handling:
                async for request in self._requests:
                    pickle.dump(await _outcome(handle, request), outcomes)
                    outcomes.flush()


async def _outcome(handle: Handler, request: bytes) -> tuple[object, BaseException | None]:
    try:
        return await handle(pickle.loads(request)), None
    except Exception as raised:
        error = first_cause(raised)
        error.add_note("".join(traceback.format_exception(raised)))
        return None, error


if __name__ == "__main__":
    try:
        trio.run(_Child().serve, sys.argv[1], sys.argv[2:])
    except* BrokenPipeError:
        pass
    os._exit(0)
