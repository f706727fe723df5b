"""A league's table: what `--json` prints, the leaderboard shows and the grades are taken from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct, structs

from arena.league.cache import Cache
from arena.league.format import games_wanted, matches_of
from arena.league.history import VersionChange, VersionRatings
from arena.league.limits import clock_caveats
from arena.league.record import Entrant, LeagueRecord, now, read_record
from arena.stats import Standings, Tally, headline_of, summarise
from referee.formats import excerpt

Phase = Literal["open", "final", "closed"]


@dataclass(frozen=True)
class Snapshot:
    """A league at one moment, as plain data that another process can publish."""

    folder: Path
    record: LeagueRecord
    played: int = 0  # games, by this command
    halted: int = 0  # matches that could not begin
    setbacks: Mapping[str, str] = field(default_factory=dict)  # these two are by entrant's name
    activity: Mapping[str, str] = field(default_factory=dict)
    private_paths: set[str] = field(default_factory=set)  # to be kept out of the site

    @classmethod
    def read(cls, folder: Path) -> "Snapshot":
        """A league as its folder has it, whether or not it is running."""
        return cls(folder, read_record(folder / "league.json"))

    @property
    def title(self) -> str:
        return self.record.terms.title or self.folder.resolve().name

    @property
    def entrants(self) -> list[Entrant]:
        return sorted([*self.record.entrants, *self.record.nameless], key=lambda each: each.key)


class EntryRow(Struct):
    bot: str
    version: str | None  # the one in the table, or else its last
    state: str
    problem: str | None
    setback: str | None  # why its latest entry could not be taken in, through no fault of its own
    activity: str | None  # while its latest is "waiting", "building" or "checking"
    notes: list[str]
    packages: list[str]  # that it asks for, and the league's Python lacks
    branch: str | None
    commit: str | None
    change: VersionChange | None  # from the version that played before


class LeagueStandings(Standings):
    played: int
    entries: list[EntryRow]
    phase: Phase
    deadline: datetime | None
    identical: list[list[str]]  # entrants whose playing versions have the same files


class LeagueTable:
    """The table is the final's once that has ended. Until then, nothing of the final is shown."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.cache, record = snapshot, Cache(snapshot.folder), snapshot.record
        tallies = self.cache.tallies()

        def lacking(final: bool) -> list[int]:
            wanted = games_wanted(record, final)
            logs = (match.log for match in matches_of(record, final))
            played = (tallies[log].games if log in tallies else 0 for log in logs)
            return [wanted - games for games in played if games < wanted]

        past = record.in_final or record.is_late(now())
        self._lacking = lacking(past) if record.in_final or not past else []
        closed = record.in_final and not self._lacking
        self.phase: Phase = "closed" if closed else "final" if past else "open"
        logs = [match.log for match in matches_of(record, closed)]
        self.current = {log: tallies[log] for log in logs if log in tallies and tallies[log].games}
        self.shown = {
            log: t for log, t in tallies.items() if "/" not in log and t.games
        } | self.current
        self.ratings = VersionRatings(record.entrants, self.shown.values())

    @property
    def tallies(self) -> list[Tally]:
        return list(self.current.values())

    def standings(self) -> LeagueStandings:
        snapshot, standings = self.snapshot, summarise(self.tallies)
        standings.warnings += [*self._warnings(), *self._forfeits(standings)]
        ahead = "wins" if self.phase == "closed" else "is in front"
        standings.headline = headline_of(standings.standings, standings.ranked_by, ahead)
        return LeagueStandings(
            **structs.asdict(standings),
            played=snapshot.played,
            entries=list(map(self._row, snapshot.entrants)),
            phase=self.phase,
            deadline=snapshot.record.terms.deadline,
            identical=self._identical(),
        )

    def _warnings(self) -> Iterator[str]:
        games, matches = sum(self._lacking), len(self._lacking)
        if self.phase == "final":
            state = f"has {games:,} games to go" if games else "begins once every entry is checked"
            yield (
                f"The deadline has passed, and the final {state}. It alone decides the closing"
                " table. This one is from before the deadline."
            )
        elif games:
            yield (
                f"{games:,} games are still to be played, in {matches:,} of the matches, so this"
                " table may change."
            )
        if self.snapshot.halted:
            yield f"{self.snapshot.halted:,} of the matches could not begin."
        if move_ms := self.snapshot.record.terms.move_ms:
            yield from clock_caveats(self.tallies, move_ms)

    def _forfeits(self, standings: Standings) -> Iterator[str]:
        for row in (row for row in standings.standings if row.forfeits):
            entrant = self.snapshot.record.entrant(row.bot)
            assert entrant
            kinds = (f.kind for f in standings.faults if f.bot == row.bot and f.kind != "out")
            yield (
                f"Version {entrant.number_of(entrant.playing)} of {row.bot} has forfeited"
                f" {row.forfeits:,} of its {row.games:,} games ({excerpt(', '.join(kinds), 60)})."
            )

    def _row(self, entrant: Entrant) -> EntryRow:
        version = entrant.playing or (entrant.versions[-1].id if entrant.versions else None)
        source = entrant.submission_of(version)
        latest = [] if entrant.retired else entrant.on_time[-1:]
        return EntryRow(
            bot=entrant.name,
            version=version,
            state=entrant.state,
            problem=str(entrant.problem) if entrant.state == "broken" else None,
            setback=self.snapshot.setbacks.get(entrant.name),
            activity=self.snapshot.activity.get(entrant.name),
            notes=[note for each in latest for note in (*each.notes, each.doubt) if note],
            packages=[package for each in latest for package in each.packages],
            branch=source.branch if source else None,
            commit=source.commit if source else None,
            change=self.ratings.change(entrant),
        )

    def _identical(self) -> list[list[str]]:
        alike = defaultdict(list)
        for entrant in self.snapshot.record.entrants:
            if (
                entrant.in_table
                and (version := entrant.version(entrant.playing))
                and version.contents
            ):
                alike[version.contents].append(entrant.name)
        return [names for names in alike.values() if len(names) > 1]
