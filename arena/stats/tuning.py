"""Work out what a tuning has found, from its logs alone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import asdict

from arena.config.settings import Setting
from arena.stats.headlines import Finding, RunProgress, bots_out, headline
from arena.stats.intervals import Interval
from arena.stats.matches import Match
from arena.stats.ranking import Measure
from arena.stats.standings import Standings, summarise
from arena.stats.sums import WINS
from arena.stats.tally import Tally
from referee.formats.log import Trial

_NEAR_A_BOUND = 0.02  # of the range
_CHI_SQUARED = 5.99  # the 95th percentile, with two degrees of freedom


class Candidate(Struct):
    values: dict[str, float]
    win_rate: float
    failure: str | None  # its first, if it forfeited a game


class Generation(Struct):
    mean: dict[str, float]  # from which its candidates were drawn
    candidates: list[Candidate]


class Tuning(Standings):
    """A tuning's result. Its standings are of the last match: the tuned bot against the first."""

    bot: str
    opponent: str
    settings: list[Setting]
    best: dict[str, int | float]
    start: dict[str, int | float] | None  # what they are set against; None for the bot as it is
    gain: float | None  # their win rate in that match, less a half
    gain_ci: Interval | None
    no_effect: list[str]
    at_bound: list[str]
    generations: list[Generation]

    @property
    def found_a_gain(self) -> bool:
        return bool(self.gain_ci and self.gain_ci[0] > 0)

    @property
    def is_worse(self) -> bool:
        return bool(self.gain_ci and self.gain_ci[1] < 0)

    @property
    def failures(self) -> list[Candidate]:
        return [each for g in self.generations for each in g.candidates if each.failure]


def win_rate_of_first(tally: Tally) -> float:
    match = Match(tally)
    return match.total(match.bots[0], WINS) / tally.games


def _candidate(tally: Tally, trial: Trial) -> Candidate:
    faults = next(iter(tally.sides.values())).faults.first.values()
    return Candidate(
        trial.values, win_rate_of_first(tally), next((f.detail for _, f in faults), None)
    )


def _without_effect(settings: Sequence[Setting], generations: Sequence[Generation]) -> list[str]:
    """Return the settings for which no slope or curve fits the results better than chance.

    Each candidate is measured against its own generation, which had the same cards.
    """
    import numpy as np

    blocks = []
    for generation in generations:
        places = np.array(
            [[s.place_of(c.values[s.name]) for s in settings] for c in generation.candidates]
        )
        block = np.column_stack([places, places**2, [c.win_rate for c in generation.candidates]])
        blocks.append(block - block.mean(0))
    table = np.concatenate(blocks)
    size = len(settings)
    if (freedom := len(table) - len(blocks) - 2 * size) < 2 * size:
        return []  # too few candidates to say

    def misfit(left_out: Sequence[int]) -> float:
        terms = np.delete(table[:, :-1], list(left_out), 1)
        results = table[:, -1]
        return float(
            ((results - terms @ np.linalg.lstsq(terms, results, rcond=None)[0]) ** 2).sum()
        )

    whole = misfit([])
    noise = max(whole / freedom, 1e-12)
    return [
        s.name
        for n, s in enumerate(settings)
        if misfit([n, size + n]) - whole < _CHI_SQUARED * noise
    ]


def _at_a_bound(setting: Setting, value: float) -> bool:
    near = 0 if setting.whole else _NEAR_A_BOUND * (setting.high - setting.low)
    return min(value - setting.low, setting.high - value) <= near


def _finding(tuning: Tuning) -> Finding:
    points = f"{100 * abs(tuning.gain or 0):.1f} points of win rate"
    if tuning.found_a_gain:
        final = f"The tuned settings gain {points}"
    elif tuning.is_worse:
        final = f"The tuned settings are worse, by {points}: keep yours"
    else:
        final = "The tuning found no gain"
    return Finding(final, "the tuning has yet to measure its result")


def judge_tuning(
    names: Sequence[str],
    settings: Sequence[Setting],
    tallies: Iterable[Tally],
    warnings: Iterable[str],
    extent: RunProgress,
) -> Tuning:
    """Return a tuning's result. `names` are those of its bot and its opponent."""
    played = [tally for tally in tallies if tally.games]
    by_number: dict[int, list[tuple[Tally, Trial]]] = defaultdict(list)
    last = None
    for tally in sorted(played, key=lambda tally: tally.path):
        if tally.trial and tally.trial.generation:
            by_number[tally.trial.generation].append((tally, tally.trial))
        elif tally.trial:
            last = tally
    generations = [
        Generation(trials[0][1].basis or {}, [_candidate(*each) for each in trials])
        for _, trials in sorted(by_number.items())
    ]

    def typed(values: Mapping[str, float]) -> dict[str, int | float]:
        return {s.name: s.rounded(values[s.name]) for s in settings if s.name in values}

    final = last.trial if last else None
    so_far = generations[-1].mean if generations else {}
    best = typed(final.values if final else so_far)
    standings = summarise([last] if last else [], warnings, Measure.WIN_RATE, extent=extent)
    rows = {row.bot: row for row in standings.standings}
    row = rows[next(iter(last.sides))] if last and not extent.games_left else None
    is_worse = bool(row and row.win_rate_ci[1] < 0.5)  # so the settings have made a difference
    no_effect = _without_effect(settings, generations) if generations and not is_worse else []
    standings.games = sum(tally.games for tally in played)
    tuning = Tuning(
        **asdict(standings),
        bot=names[0],
        opponent=names[1],
        settings=list(settings),
        best=best,
        start=typed(final.basis) if final and final.basis else None,
        gain=row.win_rate - 0.5 if row else None,
        gain_ci=(row.win_rate_ci[0] - 0.5, row.win_rate_ci[1] - 0.5) if row else None,
        no_effect=no_effect,
        at_bound=[
            s.name
            for s in settings
            if s.name in best and s.name not in no_effect and _at_a_bound(s, best[s.name])
        ],
        generations=generations,
    )
    tuning.headline = headline(
        _finding(tuning) if played else None, extent, bots_out([last] if last else [])
    )
    return tuning
