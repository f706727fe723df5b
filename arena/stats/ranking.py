"""Decide which bots can be compared, by which measure, and whether a gap is clear."""

import math
import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import combinations
from math import comb, sqrt

from arena.stats.elo import EloFit, Meeting, fit_meetings
from arena.stats.intervals import FEW_GAMES, LONG_MATCH, Z, estimate, pseudo_rounds, totals
from arena.stats.matches import Match, total_of
from arena.stats.sharing import Weights, shared_luck, shared_variance
from arena.stats.sums import GAMES, MATCH_POINTS, WINS
from referee.cribbage.rules import Rules
from referee.match.rounds import round_size


class Measure(StrEnum):
    MATCH_POINTS = "match_points"  # a game; fair only where all met the same opposition
    ELO = "elo"
    WIN_RATE = "win_rate"  # what a duel tests

    @property
    def words(self) -> str:
        return {"match_points": "match points a game", "elo": "Elo rating"}.get(self, "win rate")


def groups_of(matches: Iterable[Match]) -> list[list[Match]]:
    """Group the matches, so that two bots are in one group if a chain of matches joins them."""
    groups: list[tuple[set[str], list[Match]]] = []
    for match in matches:
        met = [group for group in groups if not group[0].isdisjoint(match.bots)]
        if not met:
            groups.append((set(), []))
        bots, joined = (met or groups[-1:])[0]
        for other in met[1:]:
            bots |= other[0]
            joined += other[1]
            groups = [group for group in groups if group is not other]
        bots.update(match.bots)
        joined.append(match)
    return [joined for _, joined in groups]


def is_even(group: Sequence[Match]) -> bool:
    """Return whether every bot met every other equally often, under the same rules."""
    games: Counter[tuple[Rules, frozenset[str]]] = Counter()
    for match in group:
        games[match.tally.rules, frozenset(match.bots)] += match.tally.games
    bots = len({bot for match in group for bot in match.bots})
    return len(set(games.values())) == 1 and all(
        times == comb(bots, rules.sides) for rules, times in Counter(r for r, _ in games).items()
    )


def interval_a_game(
    matches: Sequence[Match], bot: str, column: int, most: int = 1
) -> tuple[float, float]:
    """Return the 95% interval of a figure a game, found as a share of the `most` possible."""
    rounds = [counted for match in matches if (counted := match.rounds(bot, column, most))]
    shared = shared_variance((match, {match.column(bot, column): 1}) for match in matches)
    low, high = estimate(rounds, shared).interval() if rounds else (0.0, 1.0)
    return round(most * low, 12), round(most * high, 12)


def apart_in_points(matches: Sequence[Match], bot: str, other: str) -> bool:
    """Return whether the 95% interval of the gap in match points a game leaves out 0."""
    games = total_of(matches, bot, GAMES), total_of(matches, other, GAMES)
    if not all(games):
        return False
    gap = squares = 0.0
    spreads = []
    for match in matches:
        spread: Counter[float] = Counter()  # of what a round adds to the gap
        for result, times in match.sums.results.items():
            ours, theirs = (match.figure(result, each, MATCH_POINTS) for each in (bot, other))
            spread[ours / games[0] - theirs / games[1]] += times
        spreads.append(spread)
        added = sum(part * times for part, times in spread.items())
        mean = added / spread.total() if spread.total() >= LONG_MATCH else 0
        gap += added
        squares += sum(times * (part - mean) ** 2 for part, times in spread.items())
    shares = {bot: 1 / games[0], other: -1 / games[1]}
    shared = shared_variance(
        (m, {m.column(each, MATCH_POINTS): shares[each] for each in shares if each in m.bots})
        for m in matches
    )
    squares = max(squares + shared, 0)
    rules = matches[0].tally.rules
    sweep = round_size(rules.players) * max(*rules.points, 1) / min(games)
    least = FEW_GAMES * max(*rules.points, 1) / min(games)
    return abs(gap) > max(Z * sqrt(squares + pseudo_rounds(spreads) * sweep**2), least)


def rate(bots: Sequence[str], matches: Iterable[Match]) -> EloFit | None:
    """Fit Elo, in the order of `bots`. A match of three is three meetings, whose luck is shared."""
    place = {bot: index for index, bot in enumerate(bots)}
    meetings: list[Meeting] = []
    correlations = []
    terms: list[tuple[Match, Weights]] = []  # each meeting's wins beyond its usual share
    for match in matches:
        luck = {}
        for pair in combinations(match.bots, 2):
            if rounds := match.rounds_against(*pair):
                _, won, games = totals(rounds.items())
                ours, theirs = (match.column(bot, WINS) for bot in pair)
                terms.append((match, {ours: 1 - won / games, theirs: -won / games}))
                if not match.tally.cards:
                    luck[len(meetings)] = _luck(match, *pair)
                meetings.append(Meeting(place[pair[0]], place[pair[1]], rounds))
        for one, other in combinations(luck, 2):
            correlations.append((one, other, sum(map(operator.mul, luck[one], luck[other]))))
    return fit_meetings(len(bots), meetings, correlations, shared_luck(terms)) if meetings else None


def _luck(match: Match, bot: str, other: str) -> list[float]:
    """Return the bot's wins beyond its usual share in each kind of round, as a unit vector."""
    kinds = [(*match.between(r, bot, other), times) for r, times in match.sums.results.items()]
    share = sum(won * times for won, _, times in kinds) / sum(of * times for _, of, times in kinds)
    luck = [(won - share * of) * sqrt(times) for won, of, times in kinds]
    length = math.hypot(*luck) or 1
    return [each / length for each in luck]
