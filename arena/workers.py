"""This module runs work in a child process.

A worker is `python -m arena.workers SERVICE`. Requests come in on its standard input, and the
outcome of each goes out. It has a session of its own, so Ctrl-C is left to the arena, and it leaves
when its input ends, so it never outlives the arena.
"""

import gc
import inspect
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from typing import Any, TypeAlias, TypeVar, cast

import trio

from arena.errors import ArenaError, first_cause

_T = TypeVar("_T")
Handler: TypeAlias = Callable[[Any], Awaitable[object]]
LEAVING_SECONDS = 1.2  # for which a worker may tidy up once its input has ended
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # the work makes many objects, and hardly any cycles


class WorkerLost(ArenaError):
    """A worker has died, or has been dismissed, before it answered."""


class Worker:
    """A `Worker` is a child process that answers one request at a time."""

    def __init__(self, module: str = "arena.workers", *arguments: str) -> None:
        """Start a worker.

        The module's `service(*arguments)` is an async context that yields its handler.

        This module's own calls the function of each `(function, arguments)` that it is sent.
        """
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "arena.workers", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=1 << 18,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests = self._process.stdin
        self._outcomes = self._process.stdout

    def ask(self, request: object) -> Any:
        """Wait for the handler's result, or raise what it raised."""
        return self.ask_pickled(pickle.dumps(request))

    def ask_pickled(self, request: bytes) -> Any:
        try:
            pickle.dump(request, self._requests)
            self._requests.flush()
            result, error = pickle.load(self._outcomes)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            raise WorkerLost("a worker process died, perhaps for want of memory") from None
        if error:
            raise error
        return result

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
            self._process.kill()  # its watchdog ends any bots that it has started
            self._process.wait()
        self._outcomes.close()


class Workers:
    """This is a pool of workers that call functions for trio's tasks, until it is closed."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []

    async def run(self, function: Callable[..., Awaitable[_T]], *args: object) -> _T:
        """Do as `call` does, for an async function."""
        return cast(_T, await self.call(function, *args))

    async def call(self, function: Callable[..., _T], *args: object) -> _T:
        """Return what a module's function returns or raises. Cancelling it kills its worker."""
        request = pickle.dumps((function, args))  # now, before another task changes the arguments
        worker = self._idle.pop() if self._idle else Worker()
        try:
            result = await trio.to_thread.run_sync(
                worker.ask_pickled, request, abandon_on_cancel=True, limiter=trio.CapacityLimiter(1)
            )
        except BaseException:
            worker.close()
            raise
        self._idle.append(worker)
        return cast(_T, result)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


@asynccontextmanager
async def service() -> AsyncIterator[Handler]:
    """Call functions. NumPy is loaded with one thread, since a worker is one core's work."""
    if "OPENBLAS_NUM_THREADS" not in os.environ:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        import_module("numpy")
        del os.environ["OPENBLAS_NUM_THREADS"]  # or a bot would be checked under it

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    async def call(request: tuple[Callable[..., object], tuple[object, ...]]) -> object:
        function, args = request
        result = function(*args)
        return await result if inspect.isawaitable(result) else result

    yield call


class _Child:
    """This is the worker's own side.

    A thread reads its input, so the end is seen even while it is busy.
    """

    def __init__(self) -> None:
        self._inbox, self._requests = trio.open_memory_channel[bytes](1)
        self._handling = trio.CancelScope()

    def _read_input(self, token: trio.lowlevel.TrioToken) -> None:
        with suppress(EOFError, pickle.UnpicklingError), open(0, "rb", closefd=False) as source:
            while True:
                token.run_sync_soon(self._inbox.send_nowait, pickle.load(source))
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(self._handling.cancel)
        time.sleep(LEAVING_SECONDS)
        os._exit(1)

    async def serve(self, module: str, arguments: list[str]) -> None:
        outcomes = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # so that nothing which is printed can be taken for an outcome
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._read_input, args=[token], daemon=True).start()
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
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no sessions; bots do not inherit it
    try:
        trio.run(_Child().serve, sys.argv[1], sys.argv[2:])
    except* BrokenPipeError:
        pass
    os._exit(0)
