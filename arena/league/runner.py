"""Run a league: the task that owns it, and the tasks that do what it asks for."""

import math
import shutil
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import trio
from msgspec.structs import replace

from arena.config.league import LeagueConfig, read_league_config
from arena.entries.missing_parts import is_installed
from arena.errors import ArenaError, BadInput, describe, ungrouped
from arena.league.build_cleaner import BuildCleaner
from arena.league.cache import Cache
from arena.league.checker import Checker, SlowEntry
from arena.league.core import events
from arena.league.core.entrants import Entrant
from arena.league.core.league import League
from arena.league.core.news import News
from arena.league.core.record import ContestPhase
from arena.league.entry_store import EntryStore
from arena.league.folder import LeagueFolder
from arena.league.leaderboard import LeagueStandings, LeagueStatus
from arena.league.links import holder_of
from arena.league.listings import read_listings
from arena.league.order_handler import OrderHandler
from arena.league.orders import Order, answer_orders
from arena.league.owner import StateOwner
from arena.league.player import MatchPlayer
from arena.league.roll import keep_list
from arena.league.upload_handler import UploadHandler
from arena.league.watcher import EntryWatcher
from arena.tournament.events import RunnerEvent
from arena.workers import Workers
from referee.processes.system import usable_cores

_POLL_SECONDS = 0.5  # between looks at the config and the entries
_POLL_BACKOFF = 4  # a look is followed by a rest of this many times as long as it took
_PUBLISH_SECONDS = 10.0  # between tables, while only games are added
_REVIEW_SECONDS = 2.0  # spent on reviews for a table that will be followed by another
_STALL_SECONDS = 10  # before what this machine has failed at is tried again


@dataclass(frozen=True)
class Notice:
    """Something that only the organiser is told, such as that the disk is full."""

    words: str


@dataclass(frozen=True)
class Published:
    standings: LeagueStandings  # the organiser's
    public: LeagueStandings
    is_complete: bool  # whether every match-up has its review


@dataclass(frozen=True)
class EntrantStatus:
    """All that an entrant's own page is made from."""

    entrant: Entrant
    name: str  # of the person whose link it is
    title: str
    phase: ContestPhase
    games: int  # in each match
    final_games: int
    standings: LeagueStandings | None  # as last published, unless that is of another phase


LeagueEvent: TypeAlias = RunnerEvent | News | SlowEntry | Notice | Published
Publish: TypeAlias = Callable[[LeagueStatus, float], Published]


class LeagueRunner:
    def __init__(
        self,
        folder: LeagueFolder,
        publish: Publish,
        listen: Callable[[LeagueEvent], None],
        watching: bool = False,
        jobs: int | None = None,
        cluster: str | None = None,
    ) -> None:
        """Set up the tasks.

        `publish` writes the site in a worker, with so many seconds for reviews.

        A build or a check takes one of the `jobs`, as a block of games does.
        """
        self.folder = folder
        self.league = League(folder.record)
        self._write_site = publish
        self._listen = listen
        self._watching = watching
        self._standings: LeagueStandings | None = None
        self._config_error = ""
        self._checking = Workers()
        self._publishing = Workers()
        self._owner = owner = StateOwner(
            self.league, folder.save, self._announce, self._report_host_error
        )
        self._jobs = jobs or usable_cores()
        cores = trio.CapacityLimiter(usable_cores() if cluster else self._jobs)
        entry_store = EntryStore(folder)
        self.uploads = UploadHandler(
            folder, owner, entry_store, lambda words: listen(Notice(words))
        )
        self._watcher = EntryWatcher(owner, entry_store, watching)
        self._checker = Checker(folder, owner, entry_store, self._checking, cores, listen)
        self._player = MatchPlayer(folder, owner, listen, watching, jobs, cluster, cores)
        self._cleaner = BuildCleaner(folder, owner, entry_store, self._player.versions_in_use)
        self._orders = OrderHandler(owner, entry_store, self._watcher, self._load_config)

    def status(self) -> LeagueStatus:
        paths = self.folder.paths_to_redact()
        return LeagueStatus(self.folder.path, self.league, self._player.played, paths, self._jobs)

    def status_of(self, secret: str) -> EntrantStatus | None:
        """Return the status of the entrant whose link ends with this secret, if there is one."""
        key = holder_of(self.folder.path, secret)
        person = next((each for each in self.league.known_people() if key in each.keys), None)
        if not (person and (entrant := self.league.entrants_by_person().get(person.key))):
            return None
        listed = self.league.config.listed if self.league.config else ()
        if not (entrant.unlisted or person.key in listed):
            return None
        record = self.league.record
        standings = self._standings
        if standings and (standings.phase == "closed") != (record.phase is ContestPhase.CLOSED):
            standings = None
        title = record.title or self.folder.root.name
        games = record.terms.games, record.terms.final_games
        return EntrantStatus(entrant, person.name, title, record.phase, *games, standings)

    async def run(
        self,
        orders: Sequence[Order] = (),
        serve: Callable[[], Awaitable[None]] | None = None,
        done: Callable[[LeagueStandings], None] = lambda standings: None,
    ) -> None:
        """Take in what has changed, play what is missing, publish the table, and say it is `done`.

        When it is watching, it goes on until it is cancelled. So does `serve`, if that is given.
        """
        owning = trio.CancelScope(shield=True)  # the owner outlives all that may wait for it
        owned = trio.Event()

        async def own() -> None:
            with owning:
                await self._owner.run()
            owned.set()

        with ungrouped():
            async with trio.open_nursery() as outer:
                outer.start_soon(own)
                try:
                    await self._start()
                    async with trio.open_nursery() as servers:
                        if serve:
                            servers.start_soon(serve)
                        await self._work(orders)
                        await self._cleaner.delete_spare_builds()
                        standings = (await self._publish(math.inf)).standings
                        owning.cancel()
                        await owned.wait()
                        self.folder.close()  # a server may go on, and holds no other command back
                        done(standings)
                finally:
                    owning.cancel()
                    self._checking.close()
                    self._publishing.close()

    async def _start(self) -> None:
        """Tell the league all that happened while it was stopped, except changes to its sources."""

        def count() -> dict[str, int]:
            return {log: tally.games for log, tally in Cache(self.folder.path).each_tally()}

        self._owner.send(events.Started())
        games = await trio.to_thread.run_sync(count, abandon_on_cancel=True)
        self._owner.send(events.GamesCounted(games))
        await self._load_config()
        await self.uploads.recover()
        await self._cleaner.clear_leftovers()
        await self._poll_installs()

    async def _work(self, orders: Sequence[Order]) -> None:
        async with trio.open_nursery() as nursery:
            await self._watcher.poll(nursery)
            for order in orders:
                self._listen(Notice(await self._orders.carry_out(order)))
                await self._watcher.poll(nursery)
            self._owner.send(events.CaughtUp())
            nursery.start_soon(self._checker.run)
            nursery.start_soon(self._repeat, self._player.play_next)
            nursery.start_soon(self._repeat, partial(self._poll, nursery))
            nursery.start_soon(self._repeat, self._keep_publishing)
            while self._watching or not self._is_done():
                await trio.sleep(math.inf if self._watching else 0.02)
            nursery.cancel_scope.cancel()

    def _is_done(self) -> bool:
        parts = self._player, self._owner, self._checker, self._watcher
        return all(part.is_idle for part in parts)

    def _announce(self, news: News) -> None:
        entrant = next((e for e in self.league.record.entrants if e.name == news.bot), None)
        self._listen(replace(news, bot=entrant.listing.name) if entrant else news)

    def _report_host_error(self, error: Exception) -> None:
        """Report a failure of this machine while watching, and otherwise raise it."""
        if not self._watching:
            raise error
        self._listen(Notice(f"{describe(error)}. This will be tried again"))

    async def _repeat(self, work: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await work()
            except (OSError, ArenaError) as error:
                self._report_host_error(error)
                await trio.sleep(_STALL_SECONDS)

    async def _load_config(self, config: LeagueConfig | None = None) -> None:
        """Take up a new config, or the same one again. Raises `BadInput`."""
        config = config or self.folder.config
        loaded, entries = read_listings(config, self.league, self.folder.path)
        if loaded != self.league.config or config.entrants != self.folder.config.entrants:
            keep_list(self.folder.path, loaded.people, config.entrants)
            await self._owner.ask(loaded)
        self.folder.take_up(config)
        self._watcher.entries = entries

    async def _read_config(self) -> None:
        try:
            config = await trio.to_thread.run_sync(read_league_config, self.folder.config.path)
            self.folder.refuse_other_rules(config)
            await self._load_config(config)
            self._config_error = ""
        except BadInput as error:
            if str(error) != self._config_error:
                reason = " ".join(str(error).split()).removesuffix(".")
                self._listen(Notice(f"{reason}. The last sound config stays in use"))
            self._config_error = str(error)

    async def _poll_installs(self) -> None:
        def found_of(wanted: events.Installed) -> events.Installed:
            packages = set(filter(is_installed, wanted.packages))
            return events.Installed(packages, set(filter(shutil.which, wanted.tools)))

        found = await trio.to_thread.run_sync(found_of, self.league.wanted_installs())
        if found.packages or found.tools:
            await self._owner.ask(found)

    async def _poll(self, nursery: trio.Nursery) -> None:
        began = trio.current_time()
        self._owner.send(events.TimePassed())
        if self._watching:
            await self._read_config()
            await self._poll_installs()
        await self._watcher.poll(nursery, wait_until_stable=self._watching)
        await answer_orders(self.folder.path, self._orders.carry_out)
        await self._cleaner.delete_spare_builds()
        took = min(trio.current_time() - began, 1)
        await trio.sleep(max(_POLL_SECONDS, _POLL_BACKOFF * took))

    async def _publish(self, seconds: float) -> Published:
        await self._owner.saved()
        published = await self._publishing.call(self._write_site, self.status(), seconds)
        self._standings = published.public
        return published

    async def _keep_publishing(self) -> None:
        """Publish soon after the league changes, and now and then while games are added."""
        least_rest = 0 if self._watching else _PUBLISH_SECONDS / 2
        await trio.sleep(least_rest)
        while True:
            revision = await self._owner.saved()
            played = self._player.played
            began = trio.current_time()
            published = await self._publish(_REVIEW_SECONDS)
            self._listen(published)
            await trio.sleep(max(least_rest, min(trio.current_time() - began, _PUBLISH_SECONDS)))
            while revision == self.league.revision:
                with trio.move_on_after(_PUBLISH_SECONDS):
                    await self._owner.saved(revision)
                if played != self._player.played or not published.is_complete:
                    break
