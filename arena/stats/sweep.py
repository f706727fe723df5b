"""Compare each candidate of a sweep with the best, round by round on shared cards."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from math import comb, prod, sqrt
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from arena.stats.headlines import Finding, lead_of
from arena.stats.intervals import Z, pseudo_rounds
from arena.stats.matches import Match, total_of
from arena.stats.sharing import by_round
from arena.stats.sums import GAMES, WINS

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Gap(Struct):
    bot: str
    win_rate: float
    gap: float  # its win rate less the best one's, in the rounds that both have played
    gap_ci: tuple[float, float]


def paired_gap(
    differences: Sequence[float], games: float, z: float = Z
) -> tuple[float, float, float]:
    """Return a gap in win rate with its interval, from the difference in wins on each pack.

    Where few packs differ at all, the interval is widened as Agresti and Min widen that of paired
    proportions, by imagined packs on which one game went each way.
    """
    kinds = Counter(differences)
    packs = len(differences)
    total = sum(differences)
    squares = sum(times * (kind - total / packs) ** 2 for kind, times in kinds.items())
    pseudo = pseudo_rounds([kinds]) * (z / Z) ** 2
    half_width = z * sqrt(squares * packs / max(packs - 1, 1) + pseudo) / games
    gap = total / games
    return gap, max(gap - half_width, -1.0), min(gap + half_width, 1.0)


def _against_best(
    own: Sequence[Match], best: Sequence[Match], bot: str, other: str, z: float
) -> Gap:
    import numpy as np

    theirs = {frozenset(match.bots) - {other}: match for match in best}
    differences: dict[int, float] = defaultdict(float)
    games = 0.0
    for match in own:
        if counterpart := theirs.get(frozenset(match.bots) - {bot}):
            rounds, wins = by_round(match, {match.column(bot, WINS): 1})
            their_rounds, their_wins = by_round(counterpart, {counterpart.column(other, WINS): 1})
            both, here, there = np.intersect1d(rounds, their_rounds, return_indices=True)
            extra_wins = (wins[here] - their_wins[there]).tolist()
            for number, more in zip(both.tolist(), extra_wins, strict=True):
                differences[number] += more
            games += by_round(match, {match.column(bot, GAMES): 1})[1][here].sum()
    gap = 0.0
    low = -1.0
    high = 1.0
    if games:
        gap, low, high = paired_gap([*differences.values()], float(games), z)
    return Gap(bot, _win_rate(own, bot), gap, (0.0, 0.0) if bot == other else (low, high))


def _win_rate(matches: Sequence[Match], bot: str) -> float:
    return total_of(matches, bot, WINS) / max(total_of(matches, bot, GAMES), 1)


def _z_among(rivals: int) -> float:
    return NormalDist().inv_cdf(1 - 0.025 / comb(rivals, 2)) if rivals > 2 else Z


def sweep_gaps(matches: Sequence[Match], candidates: Sequence[str]) -> list[Gap]:
    """Return each candidate's gap to the best, best first.

    The best was picked from among them all, so any pair might have been the one shown. The
    intervals therefore share their 5% between all the pairs (Bonferroni's method).
    """
    played = {bot: [m for m in matches if bot in m.bots and m.tally.cards] for bot in candidates}
    order = sorted(filter(played.get, candidates), key=lambda bot: -_win_rate(played[bot], bot))
    z = _z_among(len(order))
    return [_against_best(played[bot], played[order[0]], bot, order[0], z) for bot in order]


def rivals_of_best(sweep: Sequence[Gap]) -> list[Gap]:
    """Return the candidates that the games do not tell from the best."""
    return [gap for gap in sweep[1:] if gap.gap_ci[1] >= 0]


def sweep_finding(sweep: Sequence[Gap], effects: Mapping[str, Sequence[Gap]]) -> Finding:
    """Name the best candidate, or failing that, the best value of each setting that has one."""
    best, *others = sweep
    settled = [values[0].bot for values in effects.values() if not rivals_of_best(values)]
    unsettled = [name for name, values in effects.items() if rivals_of_best(values)]
    if not others:
        words = f"{best.bot} is the only candidate"
    elif all(gap.win_rate == best.win_rate for gap in others):
        words = f"All {len(sweep)} candidates are level"
    elif settled and rivals_of_best(sweep):
        leader = " with ".join(settled)
        words = f"{leader} is best on average"
        if unsettled:
            words += f", and the games show no best value of {' or '.join(unsettled)}"
        return Finding(words, f"{leader} leads so far")
    else:
        return lead_of(best.bot, not rivals_of_best(sweep), "is best")
    return Finding(words, words)


def effects_of(
    matches: Sequence[Match], candidates: Mapping[str, Mapping[str, str]]
) -> dict[str, list[Gap]]:
    """For each setting, compare its values with its best one, averaging over the other settings.

    This takes a whole grid of two settings or more, and the rounds that all of it has played.
    """
    if not candidates:
        return {}
    import numpy as np

    names = dict.fromkeys(name for env in candidates.values() for name in env)
    values = {
        name: list(dict.fromkeys(env.get(name) for env in candidates.values())) for name in names
    }
    values = {name: taken for name, taken in values.items() if len(taken) > 1}
    own = {bot: [m for m in matches if bot in m.bots and m.tally.cards] for bot in candidates}
    grid = {tuple(env.get(name) for name in values) for env in candidates.values()}
    is_grid = len(grid) == len(candidates) == prod(map(len, values.values()))
    match_counts = {len(each) for each in own.values()}
    is_even = len(match_counts) == 1 and 0 not in match_counts
    if len(values) < 2 or not is_grid or not is_even:
        return {}
    common = reduce(np.intersect1d, (by_round(m, {0: 0})[0] for some in own.values() for m in some))

    def total(bot: str, column: int) -> "NDArray[Any]":
        found = (by_round(match, {match.column(bot, column): 1}) for match in own[bot])
        shared = [sums[np.intersect1d(at, common, return_indices=True)[1]] for at, sums in found]
        return np.asarray(np.sum(shared, 0))

    if not (games := float(total(next(iter(own)), GAMES).sum())):
        return {}
    wins = {bot: total(bot, WINS) for bot in own}
    effects = {}
    for name, taken in values.items():
        means = {
            f"{name}={value}": np.mean(
                [wins[b] for b, env in candidates.items() if env.get(name) == value], 0
            )
            for value in taken
        }
        best, *others = sorted(means, key=lambda label: -means[label].sum())
        effects[name] = [Gap(best, float(means[best].sum()) / games, 0.0, (0.0, 0.0))]
        for label in others:
            gap, low, high = paired_gap(
                (means[label] - means[best]).tolist(), games, _z_among(len(taken))
            )
            effects[name].append(Gap(label, float(means[label].sum()) / games, gap, (low, high)))
    return effects
