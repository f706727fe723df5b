"""Heavy work done in a process of its own, so that it holds up no event loop.

`python -m arena.helper` is that process: a call comes in on its input, and the outcome goes out.
"""

import inspect
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar, cast

import trio

from arena.errors import ArenaError, first_cause

_T = TypeVar("_T")


async def call_in_process(function: Callable[..., Awaitable[_T] | _T], *args: object) -> _T:
    """What a module's function, async or not, gives or raises. Cancelling kills the process."""
    call = pickle.dumps((function, args))
    process = await trio.lowlevel.open_process(
        [sys.executable, "-P", "-m", "arena.helper"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the arena to handle
    )
    assert process.stdin and process.stdout
    try:
        with suppress(trio.BrokenResourceError):
            await process.stdin.send_all(call)
        answer = b"".join([chunk async for chunk in process.stdout])
    finally:
        with trio.CancelScope(shield=True):
            process.kill()
            await process.wait()
            await process.stdin.aclose()
            await process.stdout.aclose()
    try:
        result, error = pickle.loads(answer)
    except (EOFError, pickle.UnpicklingError):
        raise ArenaError("a helper process died before it had finished") from None
    if error:
        raise error
    return cast(_T, result)


def _leave_with_the_parent() -> None:
    while os.read(0, 1):
        pass
    os._exit(1)


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    function, args = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_leave_with_the_parent, daemon=True).start()
    outcome: tuple[object, BaseException | None]
    try:
        is_async = inspect.iscoroutinefunction(function)
        outcome = trio.run(function, *args) if is_async else function(*args), None
    except Exception as raised:
        error = first_cause(raised)
        error.add_note("".join(traceback.format_exception(raised)))
        outcome = None, error
    with answers:
        pickle.dump(outcome, answers)
    os._exit(0)


if __name__ == "__main__":
    _serve()
