"""Keeps every job of a pool busy until the matches are played, or a signal says stop."""

import math
import signal
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from arena.errors import ArenaError
from arena.tournament.pool import WorkerPool
from arena.tournament.schedule import MatchSchedule
from arena.tournament.work import BlockResult, Preparation, WorkerLost

_TRIES = 5
_RECOUNT_SECONDS = 1.0


async def _retry(work: Callable[[], BlockResult]) -> BlockResult:
    """Do some work, again if its worker is lost."""
    for _ in range(_TRIES):
        try:
            return await trio.to_thread.run_sync(work, abandon_on_cancel=True)
        except WorkerLost as error:
            reason = error
    raise ArenaError(f"a worker was lost {_TRIES} times over the same work: {reason}")


class Scheduler:
    def __init__(
        self,
        matches: list[MatchSchedule],
        pool: WorkerPool,
        report: Callable[[], None],
        enough: Callable[[], bool],
    ) -> None:
        """`report` is called once the bots are ready, and then whenever games are logged. No
        block is begun once there has been `enough` play."""
        self._pool, self._report, self._enough = pool, report, enough
        self._waiting = deque(matches)
        self._going: list[MatchSchedule] = []
        self._playing: dict[int, tuple[MatchSchedule, trio.CancelScope]] = {}
        self._working = 0  # jobs
        self._changed = trio.Event()

    async def run(self, preparation: Preparation) -> None:
        """Raises `KeyboardInterrupt` if it is stopped early, in an exception group."""
        trio.to_thread.current_default_thread_limiter().total_tokens = math.inf
        stops = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
            stops.append(signal.SIGHUP)
        with trio.open_signal_receiver(*stops) as signals:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._play_all, preparation, nursery.cancel_scope)
                async for _ in signals:
                    raise KeyboardInterrupt

    async def _play_all(self, preparation: Preparation, whole: trio.CancelScope) -> None:
        if problem := (await _retry(partial(self._pool.prepare, preparation))).fatal:
            raise ArenaError(problem)
        self._report()
        async with trio.open_nursery() as nursery:
            jobs = 0
            while True:  # until the last job to finish ends it all
                for job in range(jobs, jobs := self._pool.jobs):
                    self._working += 1
                    nursery.start_soon(self._work, job, whole)
                await trio.sleep(_RECOUNT_SECONDS)
                with suppress(WorkerLost):
                    await trio.to_thread.run_sync(self._pool.recount, abandon_on_cancel=True)

    def _choose(self) -> MatchSchedule | None:
        """A match of its own if there is one, since joining another costs a start of its bots."""
        if self._waiting:
            self._going.append(self._waiting.popleft())
            return self._going[-1]
        self._going = [match for match in self._going if match.unclaimed]
        open_ = (match for match in self._going if match.worth_joining())
        return max(open_, key=lambda match: match.unclaimed / (match.workers + 1), default=None)

    async def _work(self, job: int, whole: trio.CancelScope) -> None:
        while not self._enough() and (match := self._choose()):
            match.workers += 1
            while match.unclaimed and not self._enough():
                await self._play_one(job, match)
            match.workers -= 1
            while match.ledger.concede_some():
                self._report()
                await trio.lowlevel.checkpoint()
        self._working -= 1
        if not self._working:
            whole.cancel()

    async def _play_one(self, job: int, match: MatchSchedule) -> None:
        ticket = match.claim(self._pool.jobs)
        if ticket is None:
            if match.unclaimed:
                await self._changed.wait()
            return
        with trio.CancelScope() as scope:
            self._playing[job] = match, scope
            result = await _retry(partial(self._pool.play, job, ticket.block))
        del self._playing[job]
        if scope.cancelled_caught:
            self._pool.drop(job)
            return
        if result.fatal:
            raise ArenaError(result.fatal)
        match.hand_in(ticket, result)
        for other, playing in self._playing.values():
            if other.ledger.settled:
                playing.cancel()
        self._changed.set()
        self._changed = trio.Event()
        self._report()
