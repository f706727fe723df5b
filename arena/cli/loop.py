"""Run a command's event loop, which a signal stops by cancelling its work."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio

from arena.errors import ungrouped
from referee.processes.system import stop_signals

_T = TypeVar("_T")


def run_until_signal(work: Callable[[], Awaitable[_T]]) -> _T:
    """Do async work. A signal cancels it, and then raises `KeyboardInterrupt`."""

    async def main() -> _T:
        async def listen() -> None:
            async for _ in signals:
                nursery.cancel_scope.cancel()

        with trio.open_signal_receiver(*stop_signals()) as signals:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(listen)
                result = await work()
                nursery.cancel_scope.cancel()
                return result
        raise KeyboardInterrupt

    with ungrouped():
        return trio.run(main)
