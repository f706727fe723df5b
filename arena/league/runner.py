"""Keeping a league up to date. Intake, play and publishing are tasks that go on side by side."""

import copy
import math
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeAlias

import trio

from arena.config import LeagueConfig, read_league_config
from arena.errors import ArenaError, BadInput, describe, ungrouped
from arena.league.cache import Cache
from arena.league.figures import LeagueStandings, Snapshot
from arena.league.folder import LeagueFolder
from arena.league.format import LeagueFormat
from arena.league.intake import Intake
from arena.league.limits import limits_have_changed, set_aside_forfeits
from arena.league.record import Change
from arena.tournament import GamesLogged, Ledgers, MatchHalted, Runner, RunnerEvent, open_pool
from referee.match import BotSpec
from referee.processes import usable_cores

_LOOK_SECONDS = 0.5  # between looks for entries
_PUBLISH_SECONDS = 10.0  # between tables, while only games are added
_RETRY_SECONDS = 300  # before a match that could not begin is tried again
_STALL_SECONDS = 10  # before what this machine has failed at is tried again
_LEISURE = 4  # looking and publishing each rest this many times as long as they took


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


LeagueEvent: TypeAlias = RunnerEvent | Change | ConfigRefused | Stalled | Published


class LeagueRunner:
    def __init__(
        self,
        league: LeagueFolder,
        publish: Callable[[Snapshot], Awaitable[LeagueStandings]],
        listen: Callable[[LeagueEvent], None],
        jobs: int | None = None,
        cluster: str | None = None,
    ) -> None:
        """`publish` writes the site. A check takes one of the `jobs`, as a block of games does."""
        self.league = league
        self.played = 0
        self.halts: dict[str, str] = {}  # by log, why a match could not begin
        self._publish, self._listen, self._jobs, self._cluster = publish, listen, jobs, cluster
        self._cores = trio.CapacityLimiter((not cluster and jobs) or usable_cores())
        self._intake = Intake(league, listen, self._entries_changed, self._cores)
        self._logged: Counter[str] = Counter()  # games, by log
        self._runner: Runner | None = None
        self._playing = trio.CancelScope()
        self._more_to_play, self._news = trio.Event(), trio.Event()
        self._watching = False
        self._unpublished = False  # whether games have been played since the last table

    def snapshot(self) -> Snapshot:
        league = self.league
        return Snapshot(
            folder=league.path,
            record=copy.deepcopy(league.record),
            games=league.config.games,
            move_ms=league.config.settings.move_ms,
            setbacks=self._intake.setbacks,
            nameless=self._intake.nameless,
            played=self.played,
            halted=len(self.halts),
            private_paths=league.paths_to_redact(),
        )

    async def run(self, watching: bool = False, retry: bool = False) -> LeagueStandings:
        """Take in what has changed, play what is missing, and publish the table.

        When `watching`, it does so until it is cancelled. `retry` checks broken entries again.
        """
        self._watching = watching
        with ungrouped():
            tallies = await trio.to_thread.run_sync(
                Cache(self.league.path).tallies, abandon_on_cancel=True
            )
            self._logged.update({log: tally.games for log, tally in tallies.items()})
            del tallies
            async with trio.open_nursery() as nursery:
                await self._intake.look(nursery, retry=retry)
                nursery.start_soon(self._keep_publishing, 0 if watching else _PUBLISH_SECONDS)
                if watching:
                    nursery.start_soon(self._keep_looking, nursery)
                await self._keep_playing(watching)
                nursery.cancel_scope.cancel()
        return await self._publish(self.snapshot())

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
        """The bots of the table, but for any that may be about to be replaced."""
        league, busy = self.league, self._intake.busy
        entrants = (each for each in league.record.entrants if each.in_table)
        return {each.name: league.bot_of(each) for each in entrants if each.key not in busy}

    async def _keep_playing(self, watching: bool) -> None:
        while True:
            self._more_to_play = trio.Event()
            with trio.CancelScope() as self._playing:
                async with self._surviving(self._entries_changed):
                    await self._play(rough_first=watching)
            if self._more_to_play.is_set():
                continue
            if not (watching or self._intake.busy):
                return
            if self._unpublished:
                self._news.set()
            with trio.move_on_after(
                _RETRY_SECONDS if watching and self.halts else math.inf
            ) as wait:
                await self._more_to_play.wait()
            if wait.cancelled_caught:
                self.halts.clear()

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

    async def _play(self, rough_first: bool) -> None:
        league, self._runner = self.league, None
        if limits_have_changed(league):
            tallies = await trio.to_thread.run_sync(Cache(league.path).tallies)
            logs, news = set_aside_forfeits(league, tallies)
            for log in logs:
                del self._logged[log]
            for change in news:
                self._listen(change)
            self.halts.clear()
        self._runner = Runner(
            Ledgers(league.logs, league.record.seed),
            open_pool(self._jobs, self._cluster, league.private),
            self._hear,
            cores=None if self._cluster else self._cores,
        )
        await self._runner.play(
            LeagueFormat(
                league.record,
                self._ready,
                league.settings(),
                league.config.games,
                self._logged,
                self.halts,
                rough_first,
            )
        )

    async def _keep_looking(self, nursery: trio.Nursery) -> None:
        complaint, took = "", 0.0
        while True:
            await trio.sleep(max(_LOOK_SECONDS, _LEISURE * took))
            began = trio.current_time()
            try:
                self._use(
                    await trio.to_thread.run_sync(read_league_config, self.league.config.path)
                )
                complaint = ""
            except BadInput as error:
                if complaint != (complaint := str(error)):
                    self._listen(ConfigRefused(complaint))
            async with self._surviving():
                await self._intake.look(nursery, wait_until_stable=True)
            if limits_have_changed(self.league):
                self._begin_afresh()
            took = trio.current_time() - began

    def _use(self, config: LeagueConfig) -> None:
        """Take up the config as it is now, and begin play afresh if its terms have changed."""
        league = self.league
        before = league.config.games, league.settings()
        league.use(config)
        if before != (config.games, league.settings()):
            self._begin_afresh()

    def _begin_afresh(self) -> None:
        if self._runner:
            self._playing.cancel()
        self._entries_changed()

    async def _keep_publishing(self, delay: float) -> None:
        await trio.sleep(delay)
        while True:
            self._news, self._unpublished, began = trio.Event(), False, trio.current_time()
            async with self._surviving(self._news.set):
                self._listen(Published(await self._publish(self.snapshot())))
            await trio.sleep(max(delay, _LEISURE * (trio.current_time() - began - 1)))
            while not self._news.is_set():
                with trio.move_on_after(_PUBLISH_SECONDS):
                    await self._news.wait()
                if self._unpublished:
                    break
