"""Estimate a bot's win rate against champion from its decisions.

That win rate is a half, less the winning chance that the bot's moves give away in a game, where
each is set against champion's own move and both are played on by champion.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cmp_to_key
from itertools import pairwise

from msgspec import Struct

from arena.analysis.games import BotGame, meets_champion, plays_as_champion, was_dropped
from arena.analysis.habits import Part
from arena.analysis.totals import UNKNOWN_TAKE_BACK, JudgedGame, Totals, totals_by_bot
from arena.stats.caveats import bot_caveats
from arena.stats.headlines import (
    FINISHED,
    Finding,
    RunProgress,
    bots_out,
    headline,
    lead_of,
    random_share,
)
from arena.stats.intervals import Interval
from arena.stats.standings import FaultRow, summarise
from arena.stats.tally import Tally
from arena.store.duplicates import distinct_games
from arena.store.logfile import LogFile, dropped_games_of

_LOW = 0.2  # a rating that may be below this tells less of a bot than its pegs do


class Rating(Struct):
    """One bot's rating. Its costs are in winning chance, and add up to a half less `win_rate`."""

    bot: str
    win_rate: float
    win_rate_ci: Interval
    games: int
    forfeits: int
    won: float | None  # the share that it really won, of the games with no move taken back
    won_ci: Interval | None
    costs: dict[Part, float]
    costs_ci: dict[Part, Interval]
    pegs_a_deal: float | None
    pegs_a_deal_ci: Interval | None
    decisions: int
    hinted: int  # of those decisions, which are left out
    numbers: dict[str, float]
    random_share: float | None  # of a model's moves, which were not its own
    apart_from_next: bool | None = None
    by_pegs: bool = False  # whether it is pegs that put it above the next
    gap_to_next: float | None = None
    gap_to_next_ci: Interval | None = None


class Ratings(Struct):
    """What `arena rate --json` prints."""

    headline: str
    games: int
    ratings: list[Rating]  # best first
    faults: list[FaultRow]
    warnings: list[str]


def find_games(logs: Sequence[LogFile], most: int | None = None) -> list[BotGame]:
    """List the games against champion, up to the first `most` for each bot."""
    dropped = [each for log in logs if (each := dropped_games_of(log.path))]
    challengers = {}
    for log in (*logs, *dropped):
        if bots := [bot for bot in log.header.bots if meets_champion(log.header, bot)]:
            challengers[log] = bots[0]
    counts: Counter[str] = Counter()
    games = []
    for log, record in distinct_games(challengers):
        bot = challengers[log]
        counts[bot] += 1
        if most is None or counts[bot] <= most:
            games.append(BotGame(bot, log, record))
    return games


def against_champion(judged: Sequence[JudgedGame]) -> tuple[list[JudgedGame], list[str]]:
    """Return the games whose opponent plays as today's champion, and a note on each other log."""
    moves: Counter[str] = Counter()
    departures: Counter[str] = Counter()
    for game in judged:
        moves[game.log] += game.opponents_moves
        departures[game.log] += game.opponents_departures
    notes = {
        log: f"{log} is left out, because its opponent is not today's champion:"
        f" {departures[log] / moves[log]:.0%} of its moves differ."
        for log in moves
        if not plays_as_champion(departures[log], moves[log])
    }
    return [game for game in judged if game.log not in notes], list(notes.values())


def _tallies(games: Iterable[BotGame]) -> list[Tally]:
    """Tally the games, by the same rules as the standings."""
    tallies: dict[LogFile, Tally] = {}
    for game in games:
        if not (game.record.taken_back or was_dropped(game.record)):
            if game.log not in tallies:
                tallies[game.log] = Tally(game.log.path, game.log.header)
            tallies[game.log].add(game.record)
    for tally in tallies.values():
        tally.flush()
    return list(tallies.values())


def _rating(bot: str, games: Sequence[BotGame], totals: Totals) -> Rating:
    row = next((row for row in summarise(_tallies(games)).standings if row.bot == bot), None)
    costs = {part: totals.cost(part) for part in Part if totals.is_known}
    return Rating(
        bot=bot,
        win_rate=totals.win_rate if costs else 0.0,
        win_rate_ci=totals.win_rate_interval if costs else (0.0, 1.0),
        games=sum(not was_dropped(game.record) for game in games),
        forfeits=row.forfeits if row else 0,
        won=row.win_rate if row else None,
        won_ci=row.win_rate_ci if row else None,
        costs=costs,
        costs_ci={p: totals.cost_interval(p) or (-0.5, max(costs[p], 0.5)) for p in costs},
        pegs_a_deal=totals.pegs_a_deal if costs else None,
        pegs_a_deal_ci=totals.pegs_interval if costs else None,
        decisions=totals.decisions.total(),
        hinted=totals.decisions.total() - totals.unhinted.total(),
        numbers=row.numbers if row else {},
        random_share=random_share(row.numbers) if row else None,
    )


def goes_by_pegs(first: Totals, second: Totals) -> bool:
    """Return whether two ratings are too low to tell apart, so that pegs must order them."""
    are_low = all(each.is_known and each.win_rate_interval[0] < _LOW for each in (first, second))
    return are_low and not first.is_apart_from(second)


def _rank(ratings: list[Rating], totals: dict[str, Totals]) -> None:
    """Put the best first, and set each against the next."""

    def compare_pegs(first: Rating, second: Rating) -> int:
        if not goes_by_pegs(totals[first.bot], totals[second.bot]):
            return -1 if places[first.bot] < places[second.bot] else 1
        return -1 if totals[first.bot].pegs_a_deal < totals[second.bot].pegs_a_deal else 1

    ratings.sort(key=lambda each: (not each.costs, -each.win_rate, each.forfeits))
    places = {each.bot: place for place, each in enumerate(ratings)}
    ratings.sort(key=cmp_to_key(compare_pegs))
    for rating, below in pairwise(ratings):
        ours = totals[rating.bot]
        theirs = totals[below.bot]
        rating.by_pegs = goes_by_pegs(ours, theirs)
        rating.apart_from_next = ours.is_apart_from(theirs, rating.by_pegs)
        if found := ours.lead_over(theirs):
            gap, half_width = found
            rating.gap_to_next = round(gap, 6)
            low = max(gap - half_width, -1)
            rating.gap_to_next_ci = round(low, 6), round(min(gap + half_width, 1), 6)


def _caveats(rating: Rating, games: Sequence[BotGame], totals: Totals) -> Iterator[str]:
    bot = rating.bot
    if not rating.costs:
        why = "every move in some part of the game came after a hint"
        cause = why if totals.sample.finished else "no game was finished"
        yield f"There is no rating for {bot}: {cause}."
    elif rating.forfeits:
        yield (
            f"{bot} forfeited {rating.forfeits:,} of {rating.games:,} games. Its rating is what it"
            " would have won had it made the worst legal move each time, and played on."
        )
    if rating.hinted and rating.costs:
        yield (
            f"{rating.hinted:,} of {rating.decisions:,} moves came after a hint."
            " They are set apart, and the other moves stand in for them."
        )
    if unknown := sum(game.unknown_take_backs for game in totals.games):
        yield (
            f"An earlier version did not keep the moves that were taken back, so each of the"
            f" {unknown:,} is charged {100 * UNKNOWN_TAKE_BACK:g} points of winning chance."
        )
    if len({game.log.header.rules.target for game in games}) > 1:
        yield f"Games to different targets are rated together, for {bot}."


def _finding(ratings: Sequence[Rating]) -> Finding | None:
    if not ratings:
        return None
    top = ratings[0]
    if not top.costs:
        return Finding("No game can be rated", "no game can be rated yet")
    if len(ratings) == 1:
        low, high = top.win_rate_ci
        words = f"{top.bot}: rated {top.win_rate:.1%} against champion ({low:.1%} to {high:.1%})"
        finding = Finding(words, f"{words} so far")
    else:
        clearly = "gives away the fewest pegs" if top.by_pegs else "is rated highest"
        finding = lead_of(top.bot, bool(top.apart_from_next), clearly)
    forfeits = f"; it forfeited {top.forfeits:,} of {top.games:,} games" if top.forfeits else ""
    return Finding(finding.final + forfeits, finding.so_far + forfeits)


def rate(
    games: Sequence[BotGame],
    judged: Sequence[JudgedGame],
    warnings: Iterable[str] = (),
    extent: RunProgress = FINISHED,
) -> Ratings:
    """Rate and rank the bots of some games, from what `judge_games` has made of those."""
    rated, notes = against_champion(judged)
    left_out = {game.log for game in judged} - {game.log for game in rated}
    games = [game for game in games if str(game.log.path) not in left_out]
    by_bot = totals_by_bot(rated)
    bots = dict.fromkeys(game.bot for game in games)
    totals = {bot: by_bot.get(bot) or Totals([]) for bot in bots}
    own = {bot: [game for game in games if game.bot == bot] for bot in totals}
    ratings = [_rating(bot, own[bot], totals[bot]) for bot in totals]
    _rank(ratings, totals)
    tallies = _tallies(games)
    caveats = [
        words for each in ratings for words in _caveats(each, own[each.bot], totals[each.bot])
    ]
    return Ratings(
        headline=headline(_finding(ratings), extent, bots_out(tallies), tallies),
        games=sum(rating.games for rating in ratings),
        ratings=ratings,
        faults=summarise(tallies).faults,
        warnings=[*caveats, *bot_caveats(tallies), *warnings, *notes],
    )
