"""Work out a league's standings, for `--json`, the site and the grades."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, structs

from arena.league.cache import Cache
from arena.league.copies import Copies, find_copies
from arena.league.core import events
from arena.league.core.entrants import Entrant, EntrantState, SubmissionOutcome, Version
from arena.league.core.league import League
from arena.league.core.matches import final_folder, final_of
from arena.league.core.record import ContestPhase, LeagueRecord
from arena.league.forecast import forecast
from arena.league.grades import mark_of, ranks_among
from arena.league.history import VersionChange, VersionRatings
from arena.league.names import organisers_names, public_names
from arena.league.notices import for_the_organiser, waiting_for
from arena.league.owner import now
from arena.stats.headlines import RunProgress, bots_out, headline
from arena.stats.intervals import estimate
from arena.stats.matches import Match
from arena.stats.standings import Standings, ranking_finding, summarise
from arena.stats.tally import Tally
from referee.formats.problems import Problem
from referee.formats.text import excerpt, name_list
from referee.processes.system import usable_cores

_ACTIVITIES = {
    SubmissionOutcome.RECEIVED: "waiting",
    SubmissionOutcome.BUILDING: "building",
    SubmissionOutcome.CHECKING: "checking",
}


@dataclass(frozen=True)
class LeagueStatus:
    """A league at one moment, as plain data that another process can publish."""

    folder: Path
    league: League
    played: int = 0  # games, by this command
    private_paths: set[str] = field(default_factory=set)  # to be kept out of the site
    jobs: int = field(default_factory=usable_cores)

    @classmethod
    def read(cls, folder: Path) -> "LeagueStatus":
        """Read a league as its folder has it, whether or not it is running."""
        return cls(folder, League(LeagueRecord.read(folder)))

    @property
    def title(self) -> str:
        return self.league.record.title or self.folder.resolve().name

    @property
    def is_class(self) -> bool:
        return any(entrant.listing.private for entrant in self.league.record.entrants)

    @property
    def entrants(self) -> list[Entrant]:
        """Return the entrants, without any yardstick."""
        return [each for each in self.league.current_and_retired() if not each.listing.yardstick]


class EntryRow(Struct):
    bot: str
    state: EntrantState
    version: str | None = None  # the one in the table, or else its last
    problem: str | None = None
    # Why its latest entry is not taken in, through no fault of its own.
    host_fault: str | None = msgspec.field(default=None, name="setback")
    activity: str | None = None  # while its latest is "waiting", "building" or "checking"
    notes: list[str] = []
    packages: list[str] = []  # that it asks for, and the league's Python lacks
    branch: str | None = None
    commit: str | None = None
    change: VersionChange | None = None  # from the version that played before
    late: datetime | None = None  # when its last submission was received, if that was too late
    admitted: bool = False  # whether the version that counts was late
    received: datetime | None = None  # when that version was
    rank: int | None = None  # which bots that are level share
    yardstick_win_rate: float | None = None  # once the contest has closed
    yardstick_win_rate_ci: tuple[float, float] | None = None
    grade: float | None = None  # likewise
    alias: str | None = None  # under which a private entrant is shown


class LeagueStandings(Standings):
    played: int
    entries: list[EntryRow]
    phase: Literal["open", "final", "closed"]
    deadline: datetime | None
    waiting_for: list[str]  # what holds the final
    notices: list[str]  # for the organiser alone
    identical: list[list[str]]  # entrants whose playing versions have the same files
    copies: list[Copies]  # and those that make the same moves
    forecast: str | None  # of the final


class Leaderboard:
    """A league's current matches, which are the final's only once that has ended."""

    def __init__(self, status: LeagueStatus) -> None:
        self.status = status
        self.cache = Cache(status.folder)
        self._league = status.league
        league = status.league
        self._tallies = self.cache.tallies()
        self._games = {log: tally.games for log, tally in self._tallies.items()}
        if not league.config:  # it was read from its folder, and may have been stopped for days
            league.apply(events.GamesCounted(self._games), now())
        final = league.final if league.phase is ContestPhase.CLOSED else None
        matches = league.final_matches(final) if final else league.open_matches()
        self.planned = {match.log: match.bots for match in matches}
        against_yardstick = league.yardstick_matches(final) if final else []
        self._yardstick_logs = {match.bots[0]: match.log for match in against_yardstick}
        published = {"", *(final_folder(f.number) for f in league.record.finals if f.published)}
        self.shown = {
            log: tally
            for log, tally in self._tallies.items()
            if tally.games and log.rpartition("/")[0] in published
        }
        self.current = {log: self.shown[log] for log in self.planned if log in self.shown}

    @cached_property
    def ratings(self) -> VersionRatings:
        before_any_final = (tally for log, tally in self.shown.items() if not final_of(log))
        return VersionRatings(self.status.entrants, before_any_final)

    def tallies(self, names: Mapping[str, str]) -> list[Tally]:
        """Return the table's tallies, with its bots under these names."""
        return [tally.renamed(names) for tally in self.current.values()]

    def standings(self, public: bool = False) -> LeagueStandings:
        """Return the organiser's standings, or `public` ones that show private aliases."""
        league = self._league
        names = public_names(league) if public else organisers_names(league)
        tallies = self.tallies(names)
        standings = summarise(tallies, extent=self._extent)
        standings.warnings += [*self._warnings(), *self._forfeits(standings, names)]
        standings.headline = self._headline(standings, tallies)
        ranks = ranks_among(league, standings.ranks(), names)
        entries = [self._row(e, names[e.name], ranks) for e in self.status.entrants]
        entries += map(_turned_away, league.record.turned_away.items())
        identical = [] if public else self._identical(names)
        copies = [] if public else self._copies(names)
        notices = [f"these entries have identical files: {name_list(each)}" for each in identical]
        notices += [each.words for each in copies if each.house or each.bots not in identical]
        return LeagueStandings(
            **structs.asdict(standings),
            played=self.status.played,
            entries=sorted(entries, key=lambda row: row.bot.casefold()),
            phase=_public_phase(league.phase),
            deadline=league.record.terms.deadline,
            waiting_for=waiting_for(league, self._games, public),
            notices=[] if public else [*for_the_organiser(league), *notices],
            identical=identical,
            copies=copies,
            forecast=forecast(league, self.current.values(), self.status.jobs),
        )

    def _headline(self, standings: Standings, tallies: list[Tally]) -> str:
        if self.shown and not standings.standings:
            too_few = "Too few entries are left for a table"
            return "The table has no games yet" if self.planned else too_few
        clearly = "wins" if self._league.phase is ContestPhase.CLOSED else "is in front"
        finding = ranking_finding(standings.standings, standings.ranked_by, clearly)
        return headline(finding, self._extent, bots_out(tallies))

    @property
    def _extent(self) -> RunProgress:
        """Return how much of the table is still to be played."""
        games = [self._games.get(log, 0) for log in self.planned]
        return RunProgress.of_matches(games, self._league.match_games)

    def _warnings(self) -> Iterator[str]:
        league = self._league
        wanted = league.match_games
        lacking = [left for log in self.planned if (left := wanted - self._games.get(log, 0)) > 0]
        if league.phase in (ContestPhase.CHECKING_LAST, ContestPhase.FINAL):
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
        final = league.final if league.phase is ContestPhase.CLOSED else None
        if final and any(each.published and each is not final for each in league.record.finals):
            yield (
                "This final has replaced another, which the organiser set aside. It was played on"
                " other cards, so any place may differ."
            )
        if league.blocked_matches:
            yield f"{len(league.blocked_matches):,} of the matches could not begin."
        if limits := league.record.terms.limits:
            yield from self._other_clocks(round(limits.move_time * 1000))

    def _other_clocks(self, move_ms: int) -> Iterator[str]:
        clocks = Counter(
            t.move_ms for t in self.current.values() if t.move_ms not in (None, move_ms)
        )
        for clock, matches in clocks.items():
            yield (
                f"{matches:,} of the matches began under a `move_time` of {clock:,} ms, and it is"
                f" now {move_ms:,} ms. Their games stand."
            )

    def _forfeits(self, standings: Standings, names: Mapping[str, str]) -> Iterator[str]:
        entrants = {names[entrant.name]: entrant for entrant in self._league.record.entrants}
        for row in standings.standings:
            if row.forfeits:
                entrant = entrants[row.bot]
                kinds = (f.kind for f in standings.faults if f.bot == row.bot and f.kind != "out")
                yield (
                    f"Version {entrant.number_of(entrant.playing)} of {row.bot} has forfeited"
                    f" {row.forfeits:,} of its {row.games:,} games"
                    f" ({excerpt(', '.join(kinds), 60)})."
                )

    def _against_yardstick(self, entrant: Entrant) -> tuple[float, tuple[float, float]] | None:
        tally = self._tallies.get(self._yardstick_logs.get(entrant.name, ""))
        if not tally or not (rounds := Match(tally).rounds(entrant.name)):
            return None
        found = estimate([rounds])
        return found.rate, found.interval()

    def _row(self, entrant: Entrant, name: str, ranks: Mapping[str, int]) -> EntryRow:
        win_rate, interval = self._against_yardstick(entrant) or (None, None)
        version = entrant.playing or (entrant.versions[-1].id if entrant.versions else None)
        source = entrant.counting or entrant.submission_of(version)
        latest = [] if entrant.retired else entrant.on_time[-1:]
        pending = None if self._league.final else entrant.pending
        fault = entrant.host_fault
        late = entrant.late_attempt
        is_handed_in = not entrant.listing.house
        notes = [note for each in latest for note in (*each.notes, each.warning)]
        if entrant.in_table and (playing := entrant.version(entrant.playing)):
            notes += playing.notes
        return EntryRow(
            bot=name,
            version=version,
            state=entrant.state,
            problem=entrant.problem.report if entrant.problem and not entrant.retired else None,
            host_fault=fault.advice if fault and not entrant.retired else None,
            activity=_ACTIVITIES.get(entrant.outcome_of(pending)) if pending else None,
            notes=list(filter(None, notes)),
            packages=[package for each in latest for package in each.packages],
            branch=source.branch if source else None,
            commit=source.commit if source else None,
            change=self.ratings.change(entrant),
            late=late.received if late else None,
            admitted=bool(entrant.counting and entrant.counting.admitted),
            received=source.received if source and entrant.playing and is_handed_in else None,
            rank=ranks.get(name),
            yardstick_win_rate=win_rate,
            yardstick_win_rate_ci=interval,
            grade=mark_of(self._league, entrant, win_rate),
            alias=entrant.public_name if entrant.listing.private else None,
        )

    def _playing(self, names: Mapping[str, str]) -> dict[str, Version]:
        """Return the version of each entry in the table, by name and in order."""
        playing = (each for each in self.status.entrants if each.in_table)
        versions = {names[each.name]: each.version(each.playing) for each in playing}
        return {
            name: each for name in sorted(versions, key=str.casefold) if (each := versions[name])
        }

    def _identical(self, names: Mapping[str, str]) -> list[list[str]]:
        alike = defaultdict(list)
        for name, version in self._playing(names).items():
            if version.contents:
                alike[version.contents].append(name)
        return [group for group in alike.values() if len(group) > 1]

    def _copies(self, names: Mapping[str, str]) -> list[Copies]:
        playing = self._playing(names).items()
        moves = {name: each.moves for name, each in playing if each.moves and each.contents}
        return find_copies(moves, self.cache.house_moves(self._league.rules)) if moves else []


def _public_phase(phase: ContestPhase) -> Literal["open", "final", "closed"]:
    if phase is ContestPhase.OPEN:
        return "open"
    return "closed" if phase is ContestPhase.CLOSED else "final"


def _turned_away(entry: tuple[str, Problem]) -> EntryRow:
    file, problem = entry
    return EntryRow(file, EntrantState.BROKEN, problem=problem.report)
