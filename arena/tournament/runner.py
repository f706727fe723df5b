"""Keep every job of a pool busy with the matches that a format asks for."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from typing import TypeVar

import trio

from arena.errors import ArenaError, ungrouped
from arena.store.versions import VersionWatch
from arena.tournament.events import (
    GamesLogged,
    MatchHalted,
    Preparing,
    RunnerEvent,
    Scheduled,
    Tick,
)
from arena.tournament.formats.format import Format, Pairing
from arena.tournament.ledger import Ledgers, MatchLedger
from arena.tournament.pool import LocalPool, WorkerPool
from arena.tournament.schedule import MatchSchedule
from arena.tournament.work import BlockResult, Preparation
from arena.workers import WorkerLost
from referee.match.settings import BotSpec, MatchSettings

_T = TypeVar("_T")
_TRIES = 5
_GRACE_SECONDS = 10.0  # after a pause, for the answers that other jobs are waiting for
_RECOUNT_SECONDS = 1.0


class Runner:
    """Plays one format and logs its games. Cancelling `play` stops it, and is always safe."""

    def __init__(
        self,
        ledgers: Ledgers,
        pool: WorkerPool | None = None,
        listen: Callable[[RunnerEvent], None] = lambda event: None,
        *,
        versions: VersionWatch | None = None,
        cores: trio.CapacityLimiter | None = None,
    ) -> None:
        """Set up a runner.

        A block holds one of the `cores` while it is played, so other work can share.
        """
        self._ledgers = ledgers
        self._pool = pool or LocalPool()
        self._listen = listen
        self._versions = versions or VersionWatch()
        self._cores = cores or trio.CapacityLimiter(math.inf)
        self._threads = trio.CapacityLimiter(math.inf)
        self._schedules: dict[str, MatchSchedule] = {}  # by log
        self._pause: str | None = None  # which bot has paused, and why
        self._prepared: list[BotSpec] = []
        self._waiting: deque[MatchSchedule] = deque()  # wanted, and with no job
        self._active: list[MatchSchedule] = []
        self._playing: dict[int, tuple[MatchSchedule, trio.CancelScope]] = {}  # by job
        self._busy_jobs = self._useful_jobs = 0
        self._must_ask = True
        self._match_ended = False
        self._changed = trio.Event()
        self._pairings: Sequence[Pairing] = ()  # that the format last asked for

    def bots_in_use(self) -> Iterator[BotSpec]:
        """Yield the bots of every match that is being played, or that may yet be."""
        live = (m for m in self._schedules.values() if m.workers or m.priority is not None)
        for pairing in (*self._pairings, *(match.ledger.pairing for match in live)):
            yield from pairing.bots

    def ask_again(self) -> None:
        """Have the format asked at once, because it may now want other matches."""
        self._must_ask = True
        self._notify()

    async def play(self, format: Format) -> None:
        """Play until the format is done. Raises `ArenaError` or `OSError` if it cannot go on."""
        try:
            with ungrouped():
                async with trio.open_nursery() as nursery:
                    await self._coordinate(format, nursery)
                    nursery.cancel_scope.cancel()
        finally:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(self._pool.close, limiter=self._threads)

    async def _coordinate(self, format: Format, nursery: trio.Nursery) -> None:
        jobs = 0
        next_recount = trio.current_time() + _RECOUNT_SECONDS
        while True:
            if self._pause:
                if not self._busy_jobs:
                    raise ArenaError(self._pause)
                await self._changed.wait()
            elif self._must_ask or (self._match_ended and not self._waiting):
                await self._ask(format)
            elif not (self._waiting or self._busy_jobs):
                return
            else:
                while jobs < self._pool.jobs:
                    nursery.start_soon(self._work, jobs)
                    jobs += 1
                with trio.move_on_at(next_recount):
                    await self._changed.wait()
                if trio.current_time() >= next_recount:
                    await self._recount()
                    self._listen(Tick())
                    next_recount = trio.current_time() + _RECOUNT_SECONDS

    async def _ask(self, format: Format) -> None:
        self._must_ask = self._match_ended = False
        self._pairings = pairings = format.next_matches(self._ledgers.results)
        unopened = [pairing for pairing in pairings if pairing.log not in self._ledgers.results]
        await trio.to_thread.run_sync(self._ledgers.open_all, unopened, limiter=self._threads)
        ledgers = self._ledgers.open_all(pairings)
        wanted = [ledger for ledger in ledgers if not (ledger.finished or ledger.halted)]
        if unopened and not wanted:  # they were logged already, and the format has not seen that
            self._must_ask = True
        if wanted:
            self._useful_jobs = sum(math.ceil(ledger.rounds_left / 2) for ledger in wanted)
            await self._prepare([ledger.pairing for ledger in wanted])
            games = sum(ledger.tally.games for ledger in ledgers)
            self._listen(Scheduled(games, sum(ledger.planned for ledger in ledgers)))
        share = math.ceil(sum(ledger.rounds_left for ledger in wanted) / max(self._pool.jobs, 1))
        for schedule in self._schedules.values():
            schedule.priority = None
        self._waiting.clear()
        for priority, ledger in enumerate(wanted):
            if (log := ledger.pairing.log) not in self._schedules:
                self._schedules[log] = MatchSchedule(ledger, self._versions, share)
            self._schedules[log].priority = priority
            if not self._schedules[log].workers:
                self._waiting.append(self._schedules[log])
        self._active = [match for match in self._schedules.values() if match.workers]
        self._notify()

    async def _prepare(self, pairings: Sequence[Pairing]) -> None:
        """Build and greet the bots that are new, under the settings of their first match."""
        await self._recount()
        new: dict[int, tuple[BotSpec, MatchSettings]] = {}
        for pairing in pairings:
            for bot in pairing.checked_as or pairing.bots:
                new.setdefault(id(bot), (bot, pairing.settings))
        unprepared = [each for each in new.values() if each[0] not in self._prepared]
        while unprepared:
            settings = unprepared[0][1]
            bots = [bot for bot, _ in takewhile(lambda each: each[1] == settings, unprepared)]  # noqa: B023
            self._listen(Preparing())
            await self._on_a_worker(partial(self._pool.prepare, Preparation(bots, settings)))
            self._prepared += bots
            del unprepared[: len(bots)]

    async def _recount(self) -> None:
        with suppress(WorkerLost):
            await self._on_a_thread(partial(self._pool.recount, self._useful_jobs))

    async def _on_a_thread(self, work: Callable[[], _T]) -> _T:
        return await trio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=self._threads)

    async def _on_a_worker(self, work: Callable[[], BlockResult]) -> BlockResult:
        """Do some work, and do it again if its worker is lost."""
        for _ in range(_TRIES):
            try:
                result = await self._on_a_thread(work)
            except WorkerLost as error:
                reason = error
                continue
            if result.fatal:
                raise ArenaError(result.fatal)
            return result
        raise ArenaError(f"a worker was lost {_TRIES} times over the same work: {reason}")

    def _notify(self) -> None:
        self._changed.set()
        self._changed = trio.Event()

    def _choose(self) -> MatchSchedule | None:
        """Choose a job's next match.

        One that no job has comes first, since joining one starts more bots.
        """
        if self._pause:
            return None
        if self._waiting:
            self._active.append(self._waiting.popleft())
            return self._active[-1]
        self._active = [match for match in self._active if match.unclaimed or match.workers]
        open_ = (match for match in self._active if match.worth_joining())
        return max(open_, key=lambda match: match.unclaimed / (match.workers + 1), default=None)

    def _outranked(self, match: MatchSchedule) -> bool:
        return bool(self._waiting) and (self._waiting[0].priority or 0) < (match.priority or 0)

    async def _work(self, job: int) -> None:
        while True:
            if not (match := self._choose()):
                await self._changed.wait()
                continue
            self._busy_jobs += 1
            match.workers += 1
            while match.unclaimed and not (self._pause or self._outranked(match)):
                await self._play_block(job, match)
            while match.ledger.owes_forfeits:
                with self._reporting(match.ledger):
                    match.ledger.concede_some()
                await trio.lowlevel.checkpoint()
            self._busy_jobs -= 1
            match.workers -= 1
            self._match_ended = True
            self._notify()

    async def _play_block(self, job: int, match: MatchSchedule) -> None:
        claim = match.claim(self._pool.jobs)
        if claim is None:
            if match.unclaimed:
                await self._changed.wait()
            return
        with trio.CancelScope() as scope:
            self._playing[job] = match, scope
            async with self._cores:
                result = await self._on_a_worker(partial(self._pool.play, job, claim.block))
        del self._playing[job]
        if scope.cancelled_caught:
            self._pool.drop(job)
            return
        with self._reporting(match.ledger):
            match.submit(claim, result)
        self._pause = self._pause or result.pause
        for other, playing in self._playing.values():
            if other.ledger.settled:
                playing.cancel()
            elif result.pause:
                playing.deadline = min(playing.deadline, trio.current_time() + _GRACE_SECONDS)
        self._notify()

    @contextmanager
    def _reporting(self, ledger: MatchLedger) -> Iterator[None]:
        """Tell the listener of whatever is entered in this ledger meanwhile."""
        tally = ledger.tally
        log = ledger.pairing.log
        games = tally.games
        forfeits = tally.forfeits
        halted = ledger.halted
        yield
        if tally.games > games:
            self._listen(GamesLogged(log, tally.games - games, tally.forfeits - forfeits))
        if ledger.halted and not halted:
            self._listen(MatchHalted(log, ledger.halted, ledger.unstarted))
