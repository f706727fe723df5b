"""Keeps every job of a crew busy until the matches are played, or a signal says stop."""

import signal
from collections import deque
from collections.abc import Callable
from functools import partial

import trio

from arena._errors import ArenaError
from arena._run.crew import Crew
from arena._run.match import Match
from arena._run.work import Done, Preparation, WorkerLost

_TRIES = 5


async def _insist(work: Callable[[], Done]) -> Done:
    """Do some work, again if its worker is lost."""
    for _ in range(_TRIES):
        try:
            return await trio.to_thread.run_sync(work, abandon_on_cancel=True)
        except WorkerLost as error:
            reason = error
    raise ArenaError(f"a worker was lost {_TRIES} times over the same work: {reason}")


class Runner:
    def __init__(self, matches: list[Match], crew: Crew, report: Callable[[], None]) -> None:
        """`report` is called once the bots are ready, and then whenever games are logged."""
        self._crew, self._report = crew, report
        self._waiting = deque(match for match in matches if not match.finished)
        self._going: list[Match] = []
        self._playing: dict[int, tuple[Match, trio.CancelScope]] = {}
        self._changed = trio.Event()

    async def run(self, preparation: Preparation) -> None:
        """Raises `KeyboardInterrupt` if it is stopped early, in an exception group."""
        trio.to_thread.current_default_thread_limiter().total_tokens += self._crew.jobs
        stops = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
            stops.append(signal.SIGHUP)
        with trio.open_signal_receiver(*stops) as signals:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._play_all, preparation, nursery.cancel_scope)
                async for _ in signals:
                    raise KeyboardInterrupt

    async def _play_all(self, preparation: Preparation, whole: trio.CancelScope) -> None:
        if problem := (await _insist(partial(self._crew.prepare, preparation))).problem:
            raise ArenaError(problem)
        self._report()
        async with trio.open_nursery() as nursery:
            for job in range(self._crew.jobs):
                nursery.start_soon(self._work, job)
        whole.cancel()

    def _choose(self) -> Match | None:
        """A match of its own if there is one, since joining another costs a start of its bots."""
        if self._waiting:
            self._going.append(self._waiting.popleft())
            return self._going[-1]
        self._going = [match for match in self._going if match.unclaimed]
        open_ = (match for match in self._going if match.worth_joining())
        return max(open_, key=lambda match: match.unclaimed / (match.workers + 1), default=None)

    async def _work(self, job: int) -> None:
        while match := self._choose():
            match.workers += 1
            while match.unclaimed:
                await self._play_one(job, match)
            match.workers -= 1
            while match.concede_some():
                self._report()
                await trio.lowlevel.checkpoint()

    async def _play_one(self, job: int, match: Match) -> None:
        ticket = match.claim(self._crew.jobs)
        if ticket is None:
            if match.unclaimed:
                await self._changed.wait()
            return
        with trio.CancelScope() as scope:
            self._playing[job] = match, scope
            done = await _insist(partial(self._crew.play, job, ticket.block))
        del self._playing[job]
        if scope.cancelled_caught:
            self._crew.drop(job)
            return
        if done.problem:
            raise ArenaError(done.problem)
        match.hand_in(ticket, done)
        for other, playing in self._playing.values():
            if other.settled:
                playing.cancel()
        self._changed.set()
        self._changed = trio.Event()
        self._report()
