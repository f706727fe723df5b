"""Gather what a league's site shows beyond its standings: match-ups and habits."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from arena.analysis.review import Costs, Mistake
from arena.league.core.entrants import Entrant
from arena.league.core.matches import final_of
from arena.league.history import Rival, VersionElo, rivals, version_in
from arena.league.leaderboard import Leaderboard, LeagueStatus
from arena.league.names import public_log_name, public_names
from arena.league.reports import GameToWatch, MatchReport, report_on
from arena.parallel import map_on_cores
from arena.stats.matches import Match
from arena.stats.tally import Tally
from arena.store.versions import short_digest

_REVIEWED_IN_ALL = 600  # games
_REVIEWED = 4, 40  # games of one match, at least and at most
_REVIEWS_OF_A_BOT = 2  # match-ups, in a large league
_ROLLED_OUT_IN_ALL = 50  # games' worth of decisions
_LEAST_SHARE = 1 / 8  # of decisions, that are rolled out
_MANY_MATCHES = 200  # past which each has fewer games to watch, and only some are reviewed


@dataclass(frozen=True)
class MatchUp:
    name: str  # which no other set of games has ever had
    tally: Tally
    names: dict[str, str]  # its bots' public names, by their names in its log
    versions: dict[str, int | None]  # by bot, the number of the one that played
    members: dict[str, list[str]]  # by bot, the names of a pair's two
    current: bool  # whether it is in the table
    final: int | None  # the number of the final that it belongs to
    report: MatchReport | None

    def costs_of(self, bot: str) -> Costs | None:
        return next((c for c in self.report.costs if c.bot == bot), None) if self.report else None

    def wins_of(self, bot: str) -> int:
        return sum(wins * times for (wins, _), times in Match(self.tally).rounds(bot).items())

    def page_of(self, game: GameToWatch) -> str:
        """Return the name of a game's page.

        It changes if a bot is renamed, since a page is written once.
        """
        is_renamed = list(self.names) != list(self.names.values())
        names = f"-{short_digest(list(self.names.values()))[:6]}" if is_renamed else ""
        return f"{self.name}-{game.game}-{game.title.split()[-1]}{names}.html"

    @property
    def to_watch(self) -> list[GameToWatch]:
        return self.report.to_watch if self.report else []

    @property
    def with_pages(self) -> list[GameToWatch]:
        """Return the games to watch, and then each mistake that a page cites."""
        habits = (
            (each for costs in self.report.costs for each in costs.habits) if self.report else ()
        )
        cited = (each.worst for each in habits if each.worst and each.worst.why)
        return [*self.to_watch, *map(GameToWatch.of_mistake, cited)]

    def page_of_mistake(self, mistake: Mistake) -> str:
        return self.page_of(GameToWatch.of_mistake(mistake))


class OverallHabit(NamedTuple):
    """A habit's cost a game over all of a bot's match-ups, with its worst case."""

    habit: str
    cost: float
    worst: tuple[Mistake, MatchUp] | None  # of those that have been explained


class LeagueView:
    def __init__(self, status: LeagueStatus, seconds: float = math.inf) -> None:
        """Read the league, and spend up to `seconds` on bringing the cached reviews up to date."""
        self.status = status
        self.leaderboard = Leaderboard(status)
        self.names = public_names(status.league)
        self.standings = self.leaderboard.standings(public=True)
        self.rivals: dict[str, dict[str, Rival]] = rivals(self.leaderboard.tallies(self.names))
        self._entrants = {entrant.name: entrant for entrant in status.league.record.entrants}
        self._rows = {row.bot: row for row in self.standings.standings}
        self.is_complete = self._review(seconds)
        self.match_ups = [
            self._match_up(log, tally) for log, tally in self.leaderboard.shown.items()
        ]
        self._own: dict[str, list[MatchUp]] = defaultdict(list)
        for match_up in self.match_ups:
            for bot in match_up.versions:
                self._own[bot].append(match_up)

    @property
    def is_large(self) -> bool:
        """Return whether it has so many matches that each one's pages must say less."""
        return len(self.leaderboard.planned) > _MANY_MATCHES

    def _name_of(self, log: str) -> str:
        return public_log_name(
            self.status.league, self._entrants, log, self.leaderboard.shown[log].sides
        )

    def _names_in(self, log: str) -> dict[str, str]:
        return {bot: self.names.get(bot, bot) for bot in self.leaderboard.shown[log].sides}

    def _report_on(self, log: str) -> MatchReport | None:
        report = self.leaderboard.cache.reports.get(self._name_of(log))
        return report if report and report.names == list(self._names_in(log).values()) else None

    def _to_review(self, known: Mapping[str, MatchReport | None]) -> set[str]:
        """Choose all the planned matches or, in a large league, a few of each bot's."""
        planned = self.leaderboard.planned
        if not self.is_large:
            return set(planned)
        chosen = set()
        times: Counter[str] = Counter()
        already = [log for log, report in known.items() if report and report.is_reviewed]
        for needs in (all, any):  # first the matches in which every bot lacks a review
            for log in (*already, *planned):
                bots = planned[log]
                if log not in chosen and needs(times[bot] < _REVIEWS_OF_A_BOT for bot in bots):
                    chosen.add(log)
                    times.update(bots)
        return chosen

    def _review(self, seconds: float) -> bool:
        """Report on the table's matches that have grown, the unreported first, while time lasts."""
        reports = self.leaderboard.cache.reports
        current = self.leaderboard.current
        known = {log: self._report_on(log) for log in current}
        reviewed = self._to_review(known)
        size = min(max(_REVIEWED_IN_ALL // max(len(reviewed), 1), _REVIEWED[0]), _REVIEWED[1])
        share = min(max(_ROLLED_OUT_IN_ALL / (size * len(reviewed) or 1), _LEAST_SHARE), 1)
        stale = [
            log
            for log, had in known.items()
            if not had or had.games != current[log].games or had.is_reviewed < (log in reviewed)
        ]
        # Reviews go together, since cores share work best when its pieces are of a size.
        stale.sort(key=lambda log: (bool(known[log]), log in reviewed))
        jobs = [
            (
                current[log].path,
                self._names_in(log),
                size if log in reviewed else 0,
                share,
                self.is_large,
            )
            for log in stale
        ]
        spread = map if seconds < math.inf else map_on_cores
        deadline = time.monotonic() + seconds
        for log, report in zip(stale, spread(report_on, jobs), strict=True):
            reports[self._name_of(log)] = report
            if time.monotonic() > deadline:
                return log == stale[-1]
        return True

    def _match_up(self, log: str, tally: Tally) -> MatchUp:
        versions = {}
        members = {}
        names = self._names_in(log)
        for bot, name in names.items():
            entrant = self._entrants.get(bot)
            played = version_in(tally, bot)
            version = entrant.version(played) if entrant else None
            versions[name] = entrant.number_of(played) if entrant else None
            members[name] = version.members if version and entrant and not entrant.handle else []
        return MatchUp(
            name=self._name_of(log),
            tally=tally.renamed(names),
            names=names,
            versions=versions,
            members=members,
            current=log in self.leaderboard.current,
            final=final_of(log),
            report=self._report_on(log),
        )

    def ratings_of(self, entrant: Entrant) -> dict[str, VersionElo]:
        """Return each rated version's Elo. The playing version's is taken from the standings."""
        fitted = {
            each.id: self.leaderboard.ratings.of(entrant, each.id) for each in entrant.versions
        }
        if (row := self._rows.get(self.names[entrant.name])) and entrant.playing:
            fitted[entrant.playing] = (
                VersionElo(row.games, row.elo or 0, *row.elo_ci) if row.elo_ci else None
            )
        return {version: rating for version, rating in fitted.items() if rating}

    def match_ups_of(self, bot: str, current: bool = True) -> list[MatchUp]:
        """Return a bot's current match-ups, or else its earlier ones, the newest version first."""
        own = (each for each in self._own[bot] if each.current == current)
        return sorted(own, key=lambda each: -(each.versions[bot] or 0))

    def games_to_watch(self, bot: str) -> list[tuple[MatchUp, GameToWatch]]:
        """Return the best game of each kind among the bot's match-ups. Any forfeit is its own."""
        best: dict[str, tuple[MatchUp, GameToWatch]] = {}
        for match_up in self.match_ups_of(bot):
            for game in match_up.to_watch:
                is_best = game.title not in best or game.merit > best[game.title][1].merit
                if is_best and game.forfeiter in (None, bot):
                    best[game.title] = match_up, game
        return list(best.values())

    def habits_of(self, bot: str) -> tuple[int, list[OverallHabit]]:
        """Return the number of the bot's reviewed games, and its habits, costliest first."""
        games = 0
        cases: dict[str, list[tuple[Mistake, MatchUp]]] = defaultdict(list)
        lost: dict[str, float] = defaultdict(float)
        for match_up in self.match_ups_of(bot):
            if costs := match_up.costs_of(bot):
                games += costs.games
                for each in costs.habits:
                    lost[each.habit] += each.cost * costs.games
                    if each.worst and each.worst.why:
                        cases[each.habit].append((each.worst, match_up))
        habits = (
            OverallHabit(
                habit, cost / games, max(cases[habit], key=lambda case: case[0].cost, default=None)
            )
            for habit, cost in lost.items()
        )
        return games, sorted(habits, key=lambda habit: -habit.cost)
