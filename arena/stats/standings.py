"""The standings: what `--json` prints, and what every table and page is drawn from."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, permutations
from pathlib import Path

from msgspec import Struct

from arena.stats.intervals import elo_difference, estimate
from arena.stats.ratings import Meeting, fit_ratings
from arena.stats.tally import Side, Tally, skunks
from arena.store import LogFile, open_logs
from referee.cribbage import Loss
from referee.formats import GameRecord


class PerDeal(Struct):
    """A seat's mean points, over the deals played to their end. None if there were none."""

    dealer_play: float | None
    dealer_hand: float | None
    dealer_crib: float | None
    non_dealer_play: float | None
    non_dealer_hand: float | None


class Row(Struct):
    bot: str
    games: int
    wins: int
    win_rate: float
    win_rate_ci: tuple[float, float]
    avg_pegs: float
    skunks_given: int
    skunks_taken: int
    double_skunks_given: int
    double_skunks_taken: int
    match_points: int
    forfeits: int
    restarts: int
    points_per_deal: PerDeal
    elo: float | None = None
    elo_ci: tuple[float, float] | None = None
    apart_from_next: bool | None = None  # whether the games tell it from the bot ranked below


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


class Standings(Struct):
    games: int
    standings: list[Row]
    matches: list[MatchRow]
    faults: list[FaultRow]

    def head_to_head(self) -> dict[tuple[str, str], tuple[int, int]]:
        """Each bot's wins and the other's, in the games that both were in."""
        wins: Counter[tuple[str, str]] = Counter()
        for match in self.matches:
            for (bot, won), (other, _) in permutations(zip(match.bots, match.wins, strict=True), 2):
                wins[bot, other] += won
        return {(bot, other): (won, wins[other, bot]) for (bot, other), won in wins.items()}


def _per_deal(sides: list[Side]) -> PerDeal:
    dealt, play, hand, crib, others, other_play, other_hand = map(
        sum, zip(*(side.points for side in sides), strict=True)
    )
    return PerDeal(
        *(round(total / dealt, 4) if dealt else None for total in (play, hand, crib)),
        *(round(total / others, 4) if others else None for total in (other_play, other_hand)),
    )


def _row(bot: str, tallies: list[Tally]) -> Row:
    sides = [tally.sides[bot] for tally in tallies]
    games = sum(tally.games for tally in tallies)
    found = estimate([tally.rounds(bot) for tally in tallies])
    low, high = found.interval()
    return Row(
        bot,
        games,
        sum(side.wins for side in sides),
        found.rate,
        (round(low, 12), round(high, 12)),
        sum(pegs * times for side in sides for pegs, times in side.pegs.items()) / games,
        sum(skunks(side.given) for side in sides),
        sum(skunks(side.taken) for side in sides),
        sum(side.given[Loss.DOUBLE_SKUNK] for side in sides),
        sum(side.taken[Loss.DOUBLE_SKUNK] for side in sides),
        sum(side.match_points for side in sides),
        sum(side.faults.total() for side in sides),
        sum(side.restarts for side in sides),
        _per_deal(sides),
    )


def _match(tally: Tally) -> MatchRow:
    bots = list(tally.sides)
    row = MatchRow(bots, [side.wins for side in tally.sides.values()], str(tally.path), tally.games)
    if len(bots) == 2:
        row.elo, low, high = (round(each, 2) for each in elo_difference(tally.rounds(bots[0])))
        row.elo_ci = low, high
    return row


def _faults(tallies: Sequence[Tally]) -> list[FaultRow]:
    rows: dict[tuple[str, str], FaultRow] = {}
    for tally in tallies:
        for bot, side in tally.sides.items():
            for kind, (game, fault) in side.examples.items():
                told = fault.detail, fault.request, fault.reply, fault.stderr
                first = FaultRow(bot, kind, 0, str(tally.path), game, *told)
                rows.setdefault((bot, kind), first).games += side.faults[kind]
    return sorted(rows.values(), key=lambda row: (row.bot, row.kind == "out"))


def _rate(rows: list[Row], tallies: Sequence[Tally]) -> None:
    place = {row.bot: index for index, row in enumerate(rows)}
    pairings = []
    for tally in tallies:
        first, second = tally.sides
        pairings.append(Meeting(place[first], place[second], tally.rounds(first)))
    fitted = fit_ratings(len(rows), pairings)
    for index, (row, elo) in enumerate(zip(rows, fitted.elo, strict=True)):
        half_width = fitted.half_width(index)
        row.elo, row.elo_ci = (
            round(elo, 2) + 0,
            (round(elo - half_width, 2), round(elo + half_width, 2)),
        )
        row.apart_from_next = fitted.apart(index, index + 1) if index + 1 < len(rows) else None


def summarise(tallies: Sequence[Tally]) -> Standings:
    tallies = sorted((tally for tally in tallies if tally.games), key=lambda tally: tally.path)
    by_bot: dict[str, list[Tally]] = {}
    for tally in tallies:
        for bot in tally.sides:
            by_bot.setdefault(bot, []).append(tally)
    rows = [_row(bot, own) for bot, own in by_bot.items()]
    rows.sort(key=lambda row: (-row.match_points / row.games, -row.win_rate, row.bot))
    if tallies and all(tally.rules.sides == 2 for tally in tallies):
        _rate(rows, tallies)
    else:
        for row, below in pairwise(rows):
            lows, highs = zip(row.win_rate_ci, below.win_rate_ci, strict=True)
            row.apart_from_next = max(lows) > min(highs)
    games = sum(tally.games for tally in tallies)
    return Standings(games, rows, list(map(_match, tallies)), _faults(tallies))


def tally_logs(
    paths: Sequence[Path], also: Callable[[LogFile, GameRecord], None] | None = None
) -> tuple[list[Tally], list[str]]:
    """Read each log once, showing every game to `also`. Gives notes for the user too."""
    logs, notes = open_logs(paths)
    tallies = []
    for log in logs:
        tallies.append(tally := Tally(log.path, log.header))
        for record in log.games():
            tally.add(record)
            if also:
                also(log, record)
        if log.torn:
            notes.append(f"{log.path}, line {log.torn}: left out, because it is half written")
    if len({tally.rules for tally in tallies}) > 1:
        notes.append("these logs were played under different rules, and are added up all the same")
    return tallies, notes
