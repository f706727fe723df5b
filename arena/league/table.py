"""A league's table: what `--json` prints, the leaderboard shows and the grades are taken from."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct, structs

from arena.league.cache import Cache
from arena.league.core import Entrant, League, Outcome, Phase, Standing, events, final_of
from arena.league.folder import read_record
from arena.league.history import VersionChange, VersionRatings
from arena.league.notices import for_the_organiser, waiting_for
from arena.league.owner import now
from arena.stats import Standings, Tally, headline_of, summarise
from referee.formats import Problem, excerpt

_ACTIVITIES = {
    Outcome.RECEIVED: "waiting",
    Outcome.BUILDING: "building",
    Outcome.CHECKING: "checking",
}


@dataclass(frozen=True)
class LeagueStatus:
    """A league at one moment, as plain data that another process can publish."""

    folder: Path
    league: League
    played: int = 0  # games, by this command
    private_paths: set[str] = field(default_factory=set)  # to be kept out of the site

    @classmethod
    def read(cls, folder: Path) -> "LeagueStatus":
        """Read a league as its folder has it, whether or not it is running."""
        return cls(folder, League(read_record(folder)))

    @property
    def title(self) -> str:
        return self.league.record.title or self.folder.resolve().name

    @property
    def entrants(self) -> list[Entrant]:
        return sorted(self.league.record.entrants, key=lambda each: each.name.casefold())


class EntryRow(Struct):
    bot: str
    state: Standing
    version: str | None = None  # the one in the table, or else its last
    problem: str | None = None
    setback: str | None = None  # why its latest entry is not taken in, through no fault of its own
    activity: str | None = None  # while its latest is "waiting", "building" or "checking"
    notes: list[str] = []
    packages: list[str] = []  # that it asks for, and the league's Python lacks
    branch: str | None = None
    commit: str | None = None
    change: VersionChange | None = None  # from the version that played before
    late: datetime | None = None  # when its last submission was received, if that was too late
    admitted: bool = False  # whether the version that counts was late


class LeagueStandings(Standings):
    played: int
    entries: list[EntryRow]
    phase: Literal["open", "final", "closed"]
    deadline: datetime | None
    waiting_for: list[str]  # what holds the final
    notices: list[str]  # for the organiser alone
    identical: list[list[str]]  # entrants whose playing versions have the same files


class LeagueTable:
    """The table is the final's once that has ended. Until then, nothing of the final is shown."""

    def __init__(self, status: LeagueStatus) -> None:
        self.status, self.cache, self._league = status, Cache(status.folder), status.league
        league, tallies = status.league, self.cache.tallies()
        self._games = {log: tally.games for log, tally in tallies.items()}
        if not league.config:  # it was read from its folder, and may have been stopped for days
            league.apply(events.GamesCounted(self._games), now())
        final = league.final if league.phase is Phase.CLOSED else None
        self._logs = [
            m.log for m in (league.final_matches(final) if final else league.open_matches())
        ]
        published = {None, *(each.number for each in league.record.finals if each.published)}
        self.shown = {
            log: t for log, t in tallies.items() if t.games and final_of(log) in published
        }
        self.current = {log: self.shown[log] for log in self._logs if log in self.shown}
        before_any_final = (tally for log, tally in self.shown.items() if not final_of(log))
        self.ratings = VersionRatings(league.record.entrants, before_any_final)

    @property
    def tallies(self) -> list[Tally]:
        return list(self.current.values())

    def standings(self) -> LeagueStandings:
        league, standings = self._league, summarise(self.tallies)
        standings.warnings += [*self._warnings(), *self._forfeits(standings)]
        standings.headline = self._headline(standings)
        turned_away = map(_turned_away, league.record.turned_away.items())
        entries = [*map(self._row, self.status.entrants), *turned_away]
        identical = self._identical()
        notices = [f"these entries have identical files: {', '.join(each)}" for each in identical]
        return LeagueStandings(
            **structs.asdict(standings),
            played=self.status.played,
            entries=sorted(entries, key=lambda row: row.bot.casefold()),
            phase=_public_phase(league.phase),
            deadline=league.record.terms.deadline,
            waiting_for=waiting_for(league, self._games),
            notices=[*for_the_organiser(league), *notices],
            identical=identical,
        )

    def _headline(self, standings: Standings) -> str:
        is_closed = self._league.phase is Phase.CLOSED
        if standings.standings or not self.shown:
            ahead = "wins" if is_closed else "is in front"
            return headline_of(standings.standings, standings.ranked_by, ahead)
        return (
            "The table has no games yet" if self._logs else "Too few entries are left for a table"
        )

    def _warnings(self) -> Iterator[str]:
        league = self._league
        wanted = league.match_games
        lacking = [left for log in self._logs if (left := wanted - self._games.get(log, 0)) > 0]
        if league.phase in (Phase.CHECKING_LAST, Phase.FINAL):
            state = "is being played" if league.final else "has yet to begin"
            yield (
                f"The deadline has passed, and the final {state}. It alone decides the closing"
                " table. This one is from before the deadline."
            )
        elif lacking and league.final:
            yield f"{sum(lacking):,} games of the final are missing from its logs."
        elif lacking:
            yield (
                f"{sum(lacking):,} games are still to be played, in {len(lacking):,} of the"
                " matches, so this table may change."
            )
        if league.blocked_matches:
            yield f"{len(league.blocked_matches):,} of the matches could not begin."
        if limits := league.record.terms.limits:
            yield from self._other_clocks(round(limits.move_time * 1000))

    def _other_clocks(self, move_ms: int) -> Iterator[str]:
        clocks = Counter(t.move_ms for t in self.tallies if t.move_ms not in (None, move_ms))
        for clock, matches in clocks.items():
            yield (
                f"{matches:,} of the matches began under a `move_time` of {clock:,} ms, and it is"
                f" now {move_ms:,} ms. Their games stand."
            )

    def _forfeits(self, standings: Standings) -> Iterator[str]:
        entrants = {entrant.name: entrant for entrant in self._league.record.entrants}
        for row in (row for row in standings.standings if row.forfeits):
            entrant = entrants[row.bot]
            kinds = (f.kind for f in standings.faults if f.bot == row.bot and f.kind != "out")
            yield (
                f"Version {entrant.number_of(entrant.playing)} of {row.bot} has forfeited"
                f" {row.forfeits:,} of its {row.games:,} games ({excerpt(', '.join(kinds), 60)})."
            )

    def _row(self, entrant: Entrant) -> EntryRow:
        version = entrant.playing or (entrant.versions[-1].id if entrant.versions else None)
        source = entrant.counting or entrant.submission_of(version)
        latest = [] if entrant.retired else entrant.on_time[-1:]
        pending = None if self._league.final else entrant.pending
        fault, late = entrant.host_fault, entrant.late_attempt
        notes = [note for each in latest for note in (*each.notes, each.warning)]
        if entrant.in_table and (playing := entrant.version(entrant.playing)):
            notes += playing.notes
        return EntryRow(
            bot=entrant.name,
            version=version,
            state=entrant.state,
            problem=entrant.problem.report if entrant.problem and not entrant.retired else None,
            setback=fault.advice if fault and not entrant.retired else None,
            activity=_ACTIVITIES.get(entrant.outcome_of(pending)) if pending else None,
            notes=list(filter(None, notes)),
            packages=[package for each in latest for package in each.packages],
            branch=source.branch if source else None,
            commit=source.commit if source else None,
            change=self.ratings.change(entrant),
            late=late.received if late else None,
            admitted=bool(entrant.counting and entrant.counting.admitted),
        )

    def _identical(self) -> list[list[str]]:
        alike = defaultdict(list)
        for entrant in (each for each in self.status.entrants if each.in_table):
            if (version := entrant.version(entrant.playing)) and version.contents:
                alike[version.contents].append(entrant.name)
        return [names for names in alike.values() if len(names) > 1]


def _public_phase(phase: Phase) -> Literal["open", "final", "closed"]:
    return "open" if phase is Phase.OPEN else "closed" if phase is Phase.CLOSED else "final"


def _turned_away(entry: tuple[str, Problem]) -> EntryRow:
    file, problem = entry
    return EntryRow(file, Standing.BROKEN, problem=problem.report)
