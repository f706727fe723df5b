"""Work out the standings, from which `--json` and every table and page are made."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby, pairwise, permutations
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from arena.stats.caveats import bot_caveats, schedule_caveats
from arena.stats.headlines import FINISHED, Finding, RunProgress, bots_out, headline, lead_of
from arena.stats.intervals import Interval, elo_difference
from arena.stats.matches import Match, total_of
from arena.stats.per_deal import PerDeal, per_deal
from arena.stats.ranking import (
    Measure,
    apart_in_points,
    groups_of,
    interval_a_game,
    is_even,
    rate,
)
from arena.stats.side import Incidents, Side
from arena.stats.sums import GAMES, MATCH_POINTS, WINS
from arena.stats.sweep import Gap, effects_of, sweep_finding, sweep_gaps
from arena.stats.tally import Tally
from referee.cribbage.rules import Loss


class Row(Struct):
    bot: str
    games: int
    wins: int
    win_rate: float
    win_rate_ci: tuple[float, float]
    avg_pegs: float | None  # None if none of its games was played
    skunks_given: int
    skunks_taken: int
    double_skunks_given: int
    double_skunks_taken: int
    match_points: int
    forfeits: int
    restarts: int
    points_per_deal: PerDeal[float]
    elo: float | None = None
    elo_ci: tuple[float, float] | None = None
    apart_from_next: bool | None = None  # whether the games tell it from the bot ranked below
    ms_per_move: float | None = None
    group: int = 1  # bots in different groups cannot be compared
    points_per_deal_ci: PerDeal[Interval] | None = None
    match_points_per_game: float = 0
    match_points_per_game_ci: Interval = (0, 0)
    numbers: dict[str, float] = {}  # the totals of those on its replies, such as `tokens`


class MatchRow(Struct):
    bots: list[str]
    wins: list[int]
    log: str
    games: int
    elo: float | None = None  # the first bot's over the second
    elo_ci: tuple[float, float] | None = None


class FaultRow(Struct):
    """How often a bot forfeited in one way, and the first time."""

    bot: str
    kind: str
    games: int
    log: str
    game: int
    detail: str
    request: str | None
    reply: str | None
    stderr: str


class RestartRow(Struct):
    """How often a bot was restarted for one kind of fault, and the first time."""

    bot: str
    kind: str
    times: int
    log: str
    game: int
    detail: str
    stderr: str


class Place(NamedTuple):
    """A bot's place in the standings."""

    number: int  # which bots that are level share
    level_with: list[str]
    close_to: list[str]  # its neighbours, where the games do not tell it from them


_record = attrgetter("games", "wins", "match_points", "elo")


class Standings(Struct):
    headline: str  # what the games show, in a few words
    games: int
    standings: list[Row]
    matches: list[MatchRow]
    faults: list[FaultRow]
    restart_causes: list[RestartRow]
    ranked_by: Measure
    warnings: list[str]
    sweep: list[Gap]
    effects: dict[str, list[Gap]]  # of a sweep: each value of each setting, if there are several
    commits: dict[str, str]  # by bot
    games_left: int  # of those that are planned

    @property
    def groups(self) -> list[list[Row]]:
        return [list(rows) for _, rows in groupby(self.standings, lambda row: row.group)]

    def ranks(self) -> dict[str, int]:
        """Return each bot's place. Bots that are level share one."""
        first: dict[object, int] = {}
        return {r.bot: first.setdefault(_record(r), n) for n, r in enumerate(self.standings, 1)}

    def place_of(self, bot: str) -> Place:
        rows = self.standings
        number, own = next((n, row) for n, row in enumerate(rows) if row.bot == bot)
        level = [n for n, row in enumerate(rows) if _record(row) == _record(own)]
        is_close_to_above = number > 0 and rows[number - 1].apart_from_next is False
        close = [rows[number - 1].bot] if is_close_to_above else []
        close += [rows[number + 1].bot] if own.apart_from_next is False else []
        level_with = [rows[n].bot for n in level if n != number]
        return Place(level[0] + 1, level_with, [each for each in close if each not in level_with])

    def head_to_head(self) -> dict[tuple[str, str], tuple[int, int]]:
        """Return each bot's wins and the other's, in the games that both were in."""
        wins: Counter[tuple[str, str]] = Counter()
        for match in self.matches:
            for (bot, won), (other, _) in permutations(zip(match.bots, match.wins, strict=True), 2):
                wins[bot, other] += won
        return {(bot, other): (won, wins[other, bot]) for (bot, other), won in wins.items()}


def _row(bot: str, matches: list[Match]) -> Row:
    sides = [match.tally.sides[bot] for match in matches]
    games = total_of(matches, bot, GAMES)
    wins = total_of(matches, bot, WINS)
    most = max(max(*m.tally.rules.points, 1) * (m.tally.rules.sides - 1) for m in matches)
    pegs = sum(pegs * times for side in sides for pegs, times in side.pegs.items())
    played = sum(side.pegs.total() for side in sides)
    moves = sum(side.moves for side in sides)
    points, points_ci = per_deal(matches, bot)
    match_points = total_of(matches, bot, MATCH_POINTS)
    given = {loss: sum(side.given[loss] for side in sides) for loss in Loss}
    taken = {loss: sum(side.taken[loss] for side in sides) for loss in Loss}
    totals = Side()
    for side in sides:
        totals.add_numbers(side.numbers)
    return Row(
        bot=bot,
        games=games,
        wins=wins,
        win_rate=wins / games if games else 0.0,
        win_rate_ci=interval_a_game(matches, bot, WINS),
        avg_pegs=pegs / played if played else None,
        skunks_given=given[Loss.SKUNK] + given[Loss.DOUBLE_SKUNK],
        skunks_taken=taken[Loss.SKUNK] + taken[Loss.DOUBLE_SKUNK],
        double_skunks_given=given[Loss.DOUBLE_SKUNK],
        double_skunks_taken=taken[Loss.DOUBLE_SKUNK],
        match_points=match_points,
        forfeits=sum(side.faults.times.total() for side in sides),
        restarts=sum(side.restarts for side in sides),
        points_per_deal=points,
        ms_per_move=round(sum(s.microseconds for s in sides) / moves / 1000, 4) if moves else None,
        points_per_deal_ci=points_ci,
        match_points_per_game=match_points / games if games else 0.0,
        match_points_per_game_ci=interval_a_game(matches, bot, MATCH_POINTS, most),
        numbers={name: round(total, 9) for name, total in totals.numbers.items()},
    )


def _match_row(match: Match) -> MatchRow:
    wins = [match.total(bot, WINS) for bot in match.bots]
    row = MatchRow(match.bots, wins, str(match.tally.path), match.tally.games)
    if len(match.bots) == 2:
        row.elo, low, high = (round(elo, 2) for elo in elo_difference(match.rounds(match.bots[0])))
        row.elo_ci = low, high
    return row


def _incidents(tallies: Sequence[Tally], which: Callable[[Side], Incidents]) -> list[FaultRow]:
    rows: dict[tuple[str, str], FaultRow] = {}
    for tally in tallies:
        for bot, side in tally.sides.items():
            for kind, (game, fault) in which(side).first.items():
                details = fault.detail, fault.request, fault.reply, fault.stderr
                first = FaultRow(bot, kind, 0, str(tally.path), game, *details)
                rows.setdefault((bot, kind), first).games += which(side).times[kind]
    return sorted(rows.values(), key=lambda row: (row.bot, row.kind == "out"))


def _ranked(matches: list[Match], measure: Measure) -> list[Row]:
    """Return one group's rows, in order."""
    by_bot: dict[str, list[Match]] = defaultdict(list)
    for match in matches:
        for bot in match.bots:
            by_bot[bot].append(match)
    bots = sorted(by_bot)
    rows = [_row(bot, by_bot[bot]) for bot in bots]
    rated = measure is Measure.ELO or all(len(match.bots) == 2 for match in matches)
    ratings = rate(bots, matches) if rated else None
    for index, row in enumerate(rows):
        if ratings and (half_width := ratings.half_width(index)):
            elo = ratings.elo[index]
            row.elo = round(elo, 2) + 0
            row.elo_ci = round(elo - half_width, 2), round(elo + half_width, 2)

    def merit(row: Row) -> tuple[float, ...]:
        elo = -math.inf if row.elo is None else row.elo
        first = {Measure.MATCH_POINTS: row.match_points_per_game, Measure.ELO: elo}.get(measure, 0)
        return first, row.win_rate, -row.forfeits

    rows.sort(key=merit, reverse=True)
    for row, below in pairwise(rows):
        if measure is Measure.MATCH_POINTS:
            either = list(dict.fromkeys(by_bot[row.bot] + by_bot[below.bot]))
            row.apart_from_next = apart_in_points(either, row.bot, below.bot)
        elif measure is Measure.WIN_RATE:
            row.apart_from_next = row.win_rate_ci[0] > 0.5
        else:
            places = bots.index(row.bot), bots.index(below.bot)
            row.apart_from_next = bool(ratings and below.elo_ci and ratings.apart(*places))
    return rows


def ranking_finding(rows: Sequence[Row], measure: Measure, clearly: str) -> Finding | None:
    """Say what a ranking shows. `clearly` is what a clear leader does, such as "wins"."""
    if not rows:
        return None
    top = rows[0]
    level = [row.bot for row in rows[1:] if _record(row) == _record(top)]
    if rows[-1].group > 1:
        words = f"{rows[-1].group} separate groups, which never met"
    elif level and not top.apart_from_next:
        words = f"{top.bot} and {level[0] if len(level) == 1 else f'{len(level)} others'} are level"
    else:
        return lead_of(top.bot, bool(top.apart_from_next), clearly, f"leads on {measure.words}")
    return Finding(words, words)


def _run_finding(rows: Sequence[Row], measure: Measure, matches: Iterable[Match]) -> Finding | None:
    met = {bot for match in matches if rows and rows[0].bot in match.bots for bot in match.bots}
    if len(met) == len(rows):
        return ranking_finding(rows, measure, "finishes first")
    return ranking_finding(rows, measure, "has the highest rating, but has not met every other bot")


def summarise(
    tallies: Iterable[Tally],
    warnings: Iterable[str] = (),
    measure: Measure | None = None,
    candidates: Mapping[str, Mapping[str, str]] = {},
    extent: RunProgress = FINISHED,
) -> Standings:
    """Return the standings of some logs. The `candidates` of a sweep come with their variables.

    Without a `measure`, the schedule decides it.
    """
    tallies = sorted((tally for tally in tallies if tally.games), key=lambda tally: tally.path)
    matches = list(map(Match, tallies))
    groups = groups_of(matches)
    measure = measure or (Measure.MATCH_POINTS if all(map(is_even, groups)) else Measure.ELO)
    rows = []
    for number, group in enumerate(groups, 1):
        for row in _ranked(group, measure):
            row.group = number
            rows.append(row)
    restarts = [
        RestartRow(row.bot, row.kind, row.games, row.log, row.game, row.detail, row.stderr)
        for row in _incidents(tallies, lambda side: side.restart_causes)
    ]
    sweep = sweep_gaps(matches, list(candidates))
    caveats = *schedule_caveats(groups, measure, bool(candidates)), *bot_caveats(tallies)
    effects = effects_of(matches, candidates)
    finding = sweep_finding(sweep, effects) if sweep else _run_finding(rows, measure, matches)
    return Standings(
        headline=headline(finding, extent, bots_out(tallies), tallies),
        games_left=extent.games_left,
        games=sum(tally.games for tally in tallies),
        standings=rows,
        matches=list(map(_match_row, matches)),
        faults=_incidents(tallies, lambda side: side.faults),
        restart_causes=restarts,
        ranked_by=measure,
        warnings=[*caveats, *warnings],
        sweep=sweep,
        effects=effects,
        commits={},
    )
