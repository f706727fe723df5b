"""Bringing a league up to date, once or for as long as it is watched."""

import math
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct, structs

from arena.league.cache import Cache
from arena.league.dossier import Dossier, compile_dossier, is_enough
from arena.league.fixtures import pairings, run_of, unplayed
from arena.league.folder import LeagueFolder
from arena.league.history import Rating, Rival, ratings_by_version, rivals
from arena.league.intake import Intake
from arena.league.record import Change, Entry
from arena.parallel import map_on_cores
from arena.stats import Standings, Tally, summarise
from arena.tournament import Run
from referee.cribbage import Rules

ROUGH_GAMES = 20  # against each rival, before any match is filled
_SPELL = 10.0  # seconds of play between looks for entries
_PAUSE = 0.5  # between looks
_RETRY_SECONDS = 300  # before a match that could not begin is tried again


class EntryRow(Struct):
    bot: str
    version: str | None  # the one in the table, or else its last
    state: str
    problem: str | None


class LeagueStandings(Standings):
    played: int
    entries: list[EntryRow]


@dataclass(frozen=True)
class LeagueView:
    """All that the site is made from."""

    title: str
    rules: Rules
    standings: Standings
    entries: list[Entry]
    changes: list[Change]
    ratings: dict[str, dict[str, Rating]]
    rivals: dict[str, dict[str, Rival]]
    dossiers: dict[str, Dossier]
    seed: str  # this and the paths are to be kept out of it
    private_paths: set[str]


Playing: TypeAlias = Callable[[Run, Callable[[], bool]], BaseException | None]


class Upkeep:
    def __init__(self, league: LeagueFolder, play: Playing, tell: Callable[[Change], None]) -> None:
        """`play` plays a run until there has been enough, and gives whatever stopped it."""
        self.league, self.intake = league, Intake(league, tell)
        self.played = 0
        self.halts: dict[str, str] = {}  # by log, why a match could not begin
        self._play, self._cache = play, Cache(league)

    @property
    def entries(self) -> list[Entry]:
        """Without any whose first check was cut short."""
        known = (entry for entry in self.league.record.entries if entry.playing or entry.problem)
        return sorted([*known, *self.intake.nameless], key=lambda entry: entry.name.casefold())

    def play_missing(self, games: int, seconds: float = math.inf) -> bool:
        """Bring each match up to `games`. Gives whether there was anything to play."""
        lacking = unplayed(self.league, self._cache.tallies(), games)
        matches = [match for match, _ in lacking if match.log not in self.halts]
        if not matches:
            return False
        run = run_of(self.league, matches, games)
        before, began, deadline = run.games, time.monotonic(), math.inf

        def enough() -> bool:
            """Bots that are slow to start get a longer spell."""
            nonlocal deadline
            if deadline == math.inf and seconds < math.inf and run.games > before:
                deadline = began + max(seconds, 5 * (time.monotonic() - began))
            return time.monotonic() > deadline

        stopped = self._play(run, enough)
        self.played += run.games - before
        for ledger in run.matches:
            if ledger.halted:
                self.halts[ledger.path.name] = ledger.halted
            if ledger.tally.games and not stopped:
                self._cache.keep(ledger.tally)
        if stopped:
            raise stopped
        return True

    def watch(self, reread: Callable[[], None]) -> Iterator[None]:
        """For ever. It pauses whenever the site should be written."""
        due, retry, spell = True, time.monotonic() + _RETRY_SECONDS, _SPELL
        while True:
            games = self.league.config.games
            if due and (
                self.play_missing(min(ROUGH_GAMES, games)) or self.play_missing(games, spell)
            ):
                began = time.monotonic()
                yield
                spell = max(_SPELL, 5 * (time.monotonic() - began))
            else:
                due = False
            for _ in range(2):  # it takes two looks to know that an entry is whole
                time.sleep(_PAUSE)
                reread()
                if self.intake.look(patient=True) or games != self.league.config.games:
                    due = True
                    yield
                    break
            if self.halts and time.monotonic() > retry:
                due, retry, self.halts = True, time.monotonic() + _RETRY_SECONDS, {}

    def _current(self, tallies: Mapping[str, Tally]) -> list[Tally]:
        found = (tallies.get(match.log) for match in pairings(self.league))
        return [tally for tally in found if tally and tally.games]

    def standings(self) -> LeagueStandings:
        tallies = self._cache.tallies()
        lacking = [games for _, games in unplayed(self.league, tallies, self.league.config.games)]
        warnings = []
        if lacking:
            warnings.append(
                f"{sum(lacking):,} games are still to be played, in {len(lacking):,} of the"
                " matches, so this table may change."
            )
        if self.halts:
            warnings.append(f"{len(self.halts):,} of the matches could not begin.")
        rows = [
            EntryRow(
                entry.name,
                entry.playing or (entry.versions[-1].id if entry.versions else None),
                entry.state,
                str(entry.problem) if entry.state == "broken" else None,
            )
            for entry in self.entries
        ]
        standings = structs.asdict(summarise(self._current(tallies), warnings))
        return LeagueStandings(**standings, played=self.played, entries=rows)

    def view(self, standings: Standings) -> LeagueView:
        league, tallies = self.league, self._cache.tallies()
        current = self._current(tallies)
        dossiers = self._dossiers(current)
        self._cache.save()
        folders = league.path, league.config.path.parent, Path.home(), Path(sys.prefix)
        sources = (Path(s.place).parent for s in league.config.sources if os.path.isabs(s.place))
        return LeagueView(
            league.path.resolve().name,
            league.record.rules,
            standings,
            self.entries,
            league.record.changes,
            ratings_by_version(league.record.entries, tallies.values()),
            rivals(current),
            dossiers,
            league.record.seed,
            {str(path.resolve()) for path in (*folders, *sources)},
        )

    def _dossiers(self, current: list[Tally]) -> dict[str, Dossier]:
        own: dict[tuple[str, str], list[Tally]] = defaultdict(list)
        playing = {entry.name: entry.playing or "" for entry in self.league.record.entries}
        for tally in current:
            for bot in tally.sides:
                own[bot, playing[bot]].append(tally)
        known = self._cache.dossiers
        stale = [key for key in own if not is_enough(known.get(key), own[key])]
        jobs = [(key[0], [tally.path for tally in own[key]]) for key in stale]
        known.update(zip(stale, map_on_cores(compile_dossier, jobs), strict=True))
        self._cache.dossiers = {key: known[key] for key in own}
        return {name: dossier for (name, _), dossier in self._cache.dossiers.items()}
