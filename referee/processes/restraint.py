"""Keep a sandboxed bot to one core, and to its own turns."""

import os
import signal
from contextlib import suppress
from time import monotonic

import trio

from referee.processes.usage import HAS_PROC, Tree, current_core, scheduling_of, tree_of

_SLACK = 0.05  # of a core, which a bot may use beyond its turns for nothing
_RESTRAIN_AT = 0.05  # seconds on a core beyond that
_GIVE_UP_AT = 3.0  # likewise
_PONDERING_SECONDS = 1.5  # on a core with no break; Java's compilers stop sooner


class CpuRestraint:
    """A context manager around each of a bot's turns, which may be nested.

    A bot that uses more of the processors than its turns allow is restrained from then on: it is
    pinned to one core, and stopped between turns. That is harmless to one whose runtime only
    compiles or collects in the background, and the others are spared its cost.
    """

    def __init__(self, pid: int) -> None:
        self.is_restrained = False
        self._pid = pid
        self._core = 0
        self._depth = 0
        self._began = self._reviewed = monotonic()
        self._allowed = 0.0  # seconds of turns since the last review
        self._used = self._excess = 0.0  # seconds on a core

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._began = monotonic()
            if self.is_restrained:
                self._pin(tree := tree_of(self._pid), current_core())
                self._signal(tree, signal.SIGCONT)

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            if self.is_restrained:
                self._signal(tree_of(self._pid), signal.SIGSTOP)
            self._allowed += monotonic() - self._began

    def review(self, tree: Tree, used: float) -> bool:
        """Restrain the bot if need be. Return False if it has escaped the restraint."""
        now = monotonic()
        if self._depth:
            self._allowed += now - self._began
            self._began = now
        allowed = self._allowed + _SLACK * (now - self._reviewed)
        self._excess = max(self._excess + max(used - self._used, 0) - allowed, 0)
        self._used = used
        self._allowed = 0
        self._reviewed = now
        if not self.is_restrained and self._excess > _RESTRAIN_AT:
            self.is_restrained = True
            self._core = current_core()
            self._excess = 0
        if self.is_restrained:  # again, since it may have forked, or widened its own mask
            self._pin(tree, self._core)
            if not self._depth:
                self._signal(tree, signal.SIGSTOP)
        return self._excess < _GIVE_UP_AT

    def _pin(self, tree: Tree, core: int) -> None:
        """Pin every thread to one core.

        The referee's own is best, since the referee is about to wait.
        """
        self._core = core
        for threads in tree.values():
            for thread in threads:
                with suppress(OSError):
                    os.sched_setaffinity(thread, [core])

    def _signal(self, tree: Tree, number: int) -> None:
        for pid in list(tree)[1:]:  # the first is bubblewrap, outside the sandbox
            with suppress(OSError):
                os.kill(pid, number)


async def keeps_working(pid: int) -> bool:
    """Return whether a bot that has been asked nothing goes on working. It must not be stopped."""
    if not HAS_PROC:
        return False
    first = last = scheduling_of(pid)
    while last.time - first.time < 10 * _PONDERING_SECONDS:
        await trio.sleep(0.005 if last is first else 0.02)
        before = last
        last = scheduling_of(pid)
        is_busy = last.seconds - before.seconds > (last.time - before.time) / 4
        if not (is_busy or before.wants_a_core or last.wants_a_core):
            return False
        if last.seconds - first.seconds > _PONDERING_SECONDS:
            return True
    return False
