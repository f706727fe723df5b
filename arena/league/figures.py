"""A league's table, and all else that its site shows, worked out from its record and its logs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct, structs

from arena.league.cache import Cache
from arena.league.format import label, matches_of
from arena.league.history import Rating, Rival, ratings_by_version, rivals
from arena.league.limits import clock_caveats
from arena.league.record import Change, Entrant, LeagueRecord
from arena.league.reports import BotReport, is_current, report_on
from arena.parallel import map_on_cores
from arena.stats import Standings, Tally, summarise
from referee.cribbage import Rules
from referee.match import whole_rounds


@dataclass(frozen=True)
class Snapshot:
    """A league at one moment, as plain data that another process can publish."""

    folder: Path
    record: LeagueRecord
    games: int  # wanted in each match
    move_ms: int
    setbacks: Mapping[str, str] = field(default_factory=dict)  # by entrant's name
    nameless: Sequence[Entrant] = ()  # entries whose name another holds
    played: int = 0  # games, by this command
    halted: int = 0  # matches that could not begin
    private_paths: set[str] = field(default_factory=set)  # to be kept out of the site

    @property
    def entrants(self) -> list[Entrant]:
        """Those that have been checked at least once, or that wait for this machine, by name."""
        known = (
            e for e in self.record.entrants if e.playing or e.problem or e.name in self.setbacks
        )
        return sorted([*known, *self.nameless], key=lambda each: each.key)


class EntryRow(Struct):
    bot: str
    version: str | None  # the one in the table, or else its last
    state: str
    problem: str | None
    setback: str | None  # why its latest entry could not be taken in, through no fault of its own
    notes: list[str]
    packages: list[str]  # that it asks for, and the league's Python lacks
    branch: str | None
    commit: str | None

    @classmethod
    def of(cls, entrant: Entrant, setback: str | None) -> "EntryRow":
        version = entrant.version(entrant.playing) or next(reversed(entrant.versions), None)
        return cls(
            bot=entrant.name,
            version=version.id if version else None,
            state=entrant.state,
            problem=str(entrant.problem) if entrant.state == "broken" else None,
            setback=setback,
            notes=[] if entrant.retired else entrant.notes,
            packages=[] if entrant.retired else entrant.packages,
            branch=version.branch if version else None,
            commit=version.commit if version else None,
        )


class LeagueStandings(Standings):
    played: int
    entries: list[EntryRow]


@dataclass(frozen=True)
class LeagueView:
    """All that the site is made from."""

    title: str
    rules: Rules
    standings: LeagueStandings
    entrants: list[Entrant]
    changes: list[Change]
    ratings: dict[str, dict[str, Rating]]
    rivals: dict[str, dict[str, Rival]]
    reports: dict[str, BotReport]
    logs: Path
    seed: str  # this and the paths are to be kept out of it
    private_paths: set[str]


class LeagueFigures:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._cache = snapshot, Cache(snapshot.folder)
        self._tallies = self._cache.tallies()
        self._matches = [self._tallies.get(match.log) for match in matches_of(snapshot.record)]
        self._current = [tally for tally in self._matches if tally and tally.games]

    def standings(self) -> LeagueStandings:
        snapshot, warnings = self._snapshot, []
        wanted = whole_rounds(snapshot.games, snapshot.record.rules.players)
        played = (tally.games if tally else 0 for tally in self._matches)
        if lacking := [wanted - games for games in played if games < wanted]:
            warnings.append(
                f"{sum(lacking):,} games are still to be played, in {len(lacking):,} of the"
                " matches, so this table may change."
            )
        if snapshot.halted:
            warnings.append(f"{snapshot.halted:,} of the matches could not begin.")
        warnings += clock_caveats(self._current, snapshot.move_ms)
        rows = [EntryRow.of(each, snapshot.setbacks.get(each.name)) for each in snapshot.entrants]
        standings = structs.asdict(summarise(self._current, warnings))
        return LeagueStandings(**standings, played=snapshot.played, entries=rows)

    def view(self) -> LeagueView:
        """What the site shows. This brings the cache up to date."""
        snapshot, record = self._snapshot, self._snapshot.record
        reports = self._reports()
        self._cache.save()
        return LeagueView(
            title=snapshot.folder.resolve().name,
            rules=record.rules,
            standings=self.standings(),
            entrants=snapshot.entrants,
            changes=record.changes,
            ratings=ratings_by_version(record.entrants, self._tallies.values()),
            rivals=rivals(self._current),
            reports=reports,
            logs=snapshot.folder / "logs",
            seed=record.seed,
            private_paths=snapshot.private_paths,
        )

    def _reports(self) -> dict[str, BotReport]:
        own: dict[str, list[Tally]] = defaultdict(list)
        for tally in self._current:
            for bot in tally.sides:
                own[bot].append(tally)
        keys = {e.name: label(e.name, e.playing) for e in self._snapshot.record.entrants}
        known = self._cache.reports
        stale = [bot for bot in own if not is_current(known.get(keys[bot]), own[bot])]
        jobs = [(bot, [tally.path for tally in own[bot]]) for bot in stale]
        known.update(zip(map(keys.__getitem__, stale), map_on_cores(report_on, jobs), strict=True))
        self._cache.reports = {keys[bot]: known[keys[bot]] for bot in own}
        return {bot: known[keys[bot]] for bot in own}
