"""Keeping a league up to date. Intake, play and publishing are tasks that go on side by side."""

import math
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeAlias

import trio

from arena.config import read_league_config
from arena.errors import ArenaError, BadInput, describe, ungrouped
from arena.league.cache import Cache
from arena.league.desk import Desk
from arena.league.folder import LeagueFolder
from arena.league.format import LeagueFormat, final_folder
from arena.league.intake import Intake, SlowEntry
from arena.league.limits import limits_have_changed, set_aside_forfeits
from arena.league.record import Change, now
from arena.league.table import LeagueStandings, Snapshot
from arena.tournament import GamesLogged, Ledgers, MatchHalted, Runner, RunnerEvent, open_pool
from referee.match import BotSpec
from referee.processes import usable_cores

_LOOK_SECONDS = 0.5  # between looks for entries
_PUBLISH_SECONDS = 10.0  # between tables, while only games are added
_REVIEW_SECONDS = 2.0  # spent on reviews for a table that will be followed by another
_RETRY_SECONDS = 300  # before a match that could not begin is tried again
_STALL_SECONDS = 10  # before what this machine has failed at is tried again
_LEISURE = 4  # looking rests this many times as long as it took


@dataclass(frozen=True)
class ConfigRefused:
    """The config has changed for the worse, so the last sound one stays in use."""

    reason: str


@dataclass(frozen=True)
class Stalled:
    """This machine has failed a league that is being watched, as when its disk is full."""

    reason: str


@dataclass(frozen=True)
class Published:
    standings: LeagueStandings
    is_complete: bool  # whether every match-up has its review


LeagueEvent: TypeAlias = RunnerEvent | Change | SlowEntry | ConfigRefused | Stalled | Published


class LeagueRunner:
    def __init__(
        self,
        league: LeagueFolder,
        publish: Callable[[Snapshot, float], Awaitable[Published]],
        listen: Callable[[LeagueEvent], None],
        jobs: int | None = None,
        cluster: str | None = None,
    ) -> None:
        """`publish` writes the site, with so many seconds for reviews. A build or a check takes
        one of the `jobs`, as a block of games does."""
        self.league = league
        self.played = 0
        self.halts: dict[str, str] = {}  # by log, why a match could not begin
        self.standings: LeagueStandings | None = None  # as last published
        self._publish, self._listen, self._jobs, self._cluster = publish, listen, jobs, cluster
        self._cores = trio.CapacityLimiter((not cluster and jobs) or usable_cores())
        self.intake = Intake(league, listen, self._entries_changed, self._cores)
        self.intake.enrol()
        self.desk = Desk(league, self.intake, self._entries_changed)
        self._logged: Counter[str] = Counter()  # games, by log
        self._runner: Runner | None = None
        self._playing = trio.CancelScope()
        self._more_to_play, self._news = trio.Event(), trio.Event()
        self._watching = False
        self._unpublished = False  # whether the last table left out any games or reviews

    def snapshot(self) -> Snapshot:
        return Snapshot(
            folder=self.league.path,
            record=self.league.record,
            played=self.played,
            halted=len(self.halts),
            setbacks=self.intake.setbacks,
            activity=self.intake.activity,
            private_paths=self.league.paths_to_redact(),
        )

    async def run(self, watching: bool = False, retry: bool = False) -> LeagueStandings:
        """Take in what has changed, play what is missing, and publish the table.

        When `watching`, it does so until it is cancelled. `retry` checks broken entries again.
        """
        self._watching = watching
        with ungrouped():
            self._logged.update(await trio.to_thread.run_sync(self._count, abandon_on_cancel=True))
            async with trio.open_nursery() as nursery:
                await self._follow_the_deadline()
                await self.intake.look(nursery, retry=retry)
                nursery.start_soon(self._keep_publishing, 0 if watching else _PUBLISH_SECONDS / 2)
                if watching:
                    nursery.start_soon(self._keep_looking, nursery)
                await self._keep_playing()
                nursery.cancel_scope.cancel()
        await self.league.save()
        return (await self._publish(self.snapshot(), math.inf)).standings

    def _count(self) -> dict[str, int]:
        return {log: tally.games for log, tally in Cache(self.league.path).each_tally()}

    def _entries_changed(self) -> None:
        self._news.set()
        self._more_to_play.set()
        if self._runner:
            self._runner.ask_again()

    def _hear(self, event: RunnerEvent) -> None:
        if isinstance(event, GamesLogged):
            self._logged[event.log] += event.games
            self.played, self._unpublished = self.played + event.games, True
        elif isinstance(event, MatchHalted):
            self.halts[event.log], self._unpublished = event.reason, True
        self._listen(event)

    def _ready(self) -> dict[str, BotSpec]:
        """The bots of the table. Unless it is watching, none plays that may soon be replaced."""
        busy = set() if self._watching else self.intake.busy
        bots = (self.league.bot_of(e) for e in self.league.record.entrants if e.key not in busy)
        return {bot.name: bot for bot in bots if bot}

    @asynccontextmanager
    async def _surviving(self, try_again: Callable[[], None] = lambda: None) -> AsyncIterator[None]:
        """While watching, tell of this machine's failures and wait a while, instead of stopping."""
        try:
            yield
        except (OSError, ArenaError) as error:
            if not self._watching or isinstance(error, BadInput):
                raise
            self._listen(Stalled(describe(error)))
            await trio.sleep(_STALL_SECONDS)
            try_again()

    async def _follow_the_deadline(self) -> None:
        """Begin the final once all that was on time is judged, or give it up for an extension."""
        record = self.league.record
        if not record.is_late(now()):
            if not record.in_final:
                return
            record.in_final = False
        elif not record.in_final and self.intake.is_settled and not self.desk.storing:
            record.in_final, record.finals = True, record.finals + 1
        else:
            return
        await self.league.save()
        self._news.set()

    async def _keep_playing(self) -> None:
        while True:
            self._more_to_play = trio.Event()
            with trio.CancelScope() as self._playing:
                async with self._surviving(self._entries_changed):
                    await self._play()
            if self._more_to_play.is_set():
                continue
            if not (self._watching or self.intake.busy):
                return
            if self._unpublished:
                self._news.set()
            retry = _RETRY_SECONDS if self._watching and self.halts else math.inf
            with trio.move_on_after(retry) as wait:
                await self._more_to_play.wait()
            if wait.cancelled_caught:
                self.halts.clear()

    async def _play(self) -> None:
        league, record, self._runner = self.league, self.league.record, None
        await self._follow_the_deadline()
        if limits_have_changed(league):
            logs, news = await set_aside_forfeits(league)
            for log in logs:
                del self._logged[log]
            for change in news:
                self._listen(change)
            self.halts.clear()
        if record.in_final:
            (league.logs / final_folder(record)).mkdir(exist_ok=True)
        elif record.is_late(now()):
            return
        self._runner = Runner(
            Ledgers(league.logs, record.seed),
            open_pool(self._jobs, self._cluster, league.private),
            self._hear,
            cores=None if self._cluster else self._cores,
        )
        settings, rough = league.settings(), self._watching
        format = LeagueFormat(record, self._ready, settings, self._logged, self.halts, rough)
        await self._runner.play(format)

    def _terms_of_play(self) -> object:
        record = self.league.record
        return record.terms, record.is_late(now()), self.league.settings()

    async def _keep_looking(self, nursery: trio.Nursery) -> None:
        league, complaint, took, terms = self.league, "", 0.0, self._terms_of_play()
        while True:
            await trio.sleep(max(_LOOK_SECONDS, _LEISURE * took))
            began = trio.current_time()
            try:
                league.use(await trio.to_thread.run_sync(read_league_config, league.config.path))
                complaint = ""
            except BadInput as error:
                if complaint != (complaint := str(error)):
                    self._listen(ConfigRefused(complaint))
            async with self._surviving():
                await self.intake.look(nursery, wait_until_stable=True)
                took = min(trio.current_time() - began, 1)
            if terms != (terms := self._terms_of_play()) or limits_have_changed(league):
                if self._runner:
                    self._playing.cancel()
                self._entries_changed()

    async def _keep_publishing(self, rest: float) -> None:
        await trio.sleep(rest)
        while True:
            self._news, self._unpublished, began = trio.Event(), False, trio.current_time()
            async with self._surviving(self._news.set):
                published = await self._publish(self.snapshot(), _REVIEW_SECONDS)
                self.standings = published.standings
                self._unpublished |= not published.is_complete
                self._listen(published)
            await trio.sleep(max(rest, trio.current_time() - began - 2))
            while not self._news.is_set():
                with trio.move_on_after(_PUBLISH_SECONDS):
                    await self._news.wait()
                if self._unpublished:
                    break
