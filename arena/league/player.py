"""Play the matches that the league asks for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import trio
from msgspec.structs import replace

from arena.errors import ungrouped
from arena.league.core import events
from arena.league.core.entrants import Entrant
from arena.league.core.league import League
from arena.league.core.matches import LeagueMatch, second_copy
from arena.league.folder import LeagueFolder
from arena.league.forfeit_replays import set_aside_forfeits
from arena.league.owner import StateOwner
from arena.stats.tally import Tally
from arena.tournament.events import GamesLogged, MatchHalted, RunnerEvent
from arena.tournament.formats.format import Pairing
from arena.tournament.ledger import Ledgers
from arena.tournament.pool import open_pool
from arena.tournament.runner import Runner
from referee.match.settings import BotSpec, MatchSettings

_ROUGH_GAMES = 20  # against each rival, before any match is filled
_AT_ONCE = 1000  # matches that are asked for, since each takes memory until the runner ends


@dataclass(frozen=True)
class _Terms:
    """What a runner's matches share. When it changes, the runner is stopped."""

    final: int | None
    is_past_deadline: bool
    settings: MatchSettings | None
    games: int


class LeagueFormat:
    """A format that asks for the matches that it was last given."""

    def __init__(self, folder: LeagueFolder, league: League, watching: bool) -> None:
        """Follow `league`. While `watching`, every match gets a few games before any is filled."""
        self._folder = folder
        self._league = league
        self._watching = watching
        self.matches: list[LeagueMatch] = []
        self.bots: dict[str, BotSpec] = {}  # by name
        self.terms = _Terms(None, False, None, 0)

    def follow_league(self) -> None:
        """Take up the matches that the league wants now."""
        league = self._league
        limits = self._league.record.terms.limits
        settings = self._folder.settings(limits) if limits else None
        self.terms = _Terms(
            league.record.final, league.is_past_deadline, settings, league.match_games
        )
        self.matches = league.wanted_matches(skip_pending=not self._watching)
        self.bots = {each.name: self._bot_of(each) for each in league.active if each.playing}
        if (yardstick := league.yardstick) and (bot := self.bots.get(yardstick.name)):
            self.bots[second_copy(bot.name)] = replace(bot, name=second_copy(bot.name))

    def _bot_of(self, entrant: Entrant) -> BotSpec:
        version = entrant.version(entrant.playing)
        limits = entrant.listing.limits
        assert version and version.bot and limits
        return self._folder.spec_of(version.bot, limits, version.id)

    def next_matches(self, results: Mapping[str, Tally]) -> Sequence[Pairing]:
        league = self._league
        full = self.terms.games
        rough = min(_ROUGH_GAMES, full) if self._watching and not self.terms.final else 0
        wanted = []
        for match in self.matches:
            tally = results.get(match.log)
            played = tally.games if tally else league.games.get(match.log, 0)
            if played < full:
                wanted.append((rough if played < rough else full, match))
        wanted.sort(key=lambda each: each[0])
        return [self._pairing(match, games) for games, match in wanted[:_AT_ONCE]]

    def _pairing(self, match: LeagueMatch, games: int) -> Pairing:
        assert self.terms.settings
        bots = [self.bots[name] for name in match.bots]
        cards = match.cards(self._league.record.replays)
        return Pairing(bots, self.terms.settings, games, match.log, cards)


class MatchPlayer:
    def __init__(
        self,
        folder: LeagueFolder,
        owner: StateOwner,
        listen: Callable[[RunnerEvent], None],
        watching: bool,
        jobs: int | None,
        cluster: str | None,
        cores: trio.CapacityLimiter,
    ) -> None:
        self.played = 0  # games
        self._folder = folder
        self._owner = owner
        self._league = owner.league
        self._listen = listen
        self._jobs = jobs
        self._cluster = cluster
        self._cores = cores
        self._format = LeagueFormat(folder, owner.league, watching)
        self._idle_at = -1  # the revision at which there was nothing to play
        self._runner: Runner | None = None

    @property
    def is_idle(self) -> bool:
        return self._idle_at == self._league.revision

    def versions_in_use(self) -> set[tuple[str, str | None]]:
        """Return the name and version of each bot that may still be in a game."""
        bots = [*self._runner.bots_in_use(), *self._format.bots.values()] if self._runner else []
        return {(bot.name, bot.version) for bot in bots}

    async def play_next(self) -> None:
        """Wait until there is something to play, and play until that is done or has changed."""
        revision = await self._owner.saved(self._idle_at)
        if self._league.with_new_limits():
            await set_aside_forfeits(self._folder, self._owner)
            return
        self._format.follow_league()
        if not self._format.matches:
            self._idle_at = revision
            return
        for folder in {Path(match.log).parent for match in self._format.matches}:
            (self._folder.logs / folder).mkdir(exist_ok=True)
        ledgers = Ledgers(self._folder.logs, self._league.record.seed)
        try:
            await self._play(ledgers, revision)
        finally:
            self._runner = None
            counted = events.GamesCounted({log: t.games for log, t in ledgers.results.items()})
            self._owner.send(counted)
        await self._owner.ask(events.TimePassed())  # so that the count has been applied

    async def _play(self, ledgers: Ledgers, revision: int) -> None:
        def on_event(event: RunnerEvent) -> None:
            if isinstance(event, GamesLogged):
                self.played += event.games
                self._owner.send(events.GamesCounted({event.log: ledgers.results[event.log].games}))
            elif isinstance(event, MatchHalted):
                self._owner.send(events.MatchBlocked(event.log, event.bot, event.reason))
            self._listen(event)

        pool = open_pool(self._jobs, self._cluster, self._folder.private, self._folder.root)
        runner = Runner(ledgers, pool, on_event, cores=None if self._cluster else self._cores)
        self._runner = runner
        with ungrouped():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._follow_league, runner, revision, nursery.cancel_scope)
                await runner.play(self._format)
                nursery.cancel_scope.cancel()

    async def _follow_league(
        self, runner: Runner, revision: int, playing: trio.CancelScope
    ) -> None:
        terms = self._format.terms
        while True:
            revision = await self._owner.saved(revision)
            matches = self._format.matches
            self._format.follow_league()
            if self._format.terms != terms or self._league.with_new_limits():
                self._format.matches = []
                playing.cancel()
            elif self._format.matches != matches:
                runner.ask_again()
