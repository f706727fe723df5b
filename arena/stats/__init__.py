"""Figures from games: tallies, intervals, Elo, the standings and the sequential test."""

from arena.stats.caveats import plan_caveats
from arena.stats.duel import Duel, judge_duel
from arena.stats.intervals import Rounds, elo, estimate, totals
from arena.stats.matches import Match
from arena.stats.perdeal import Interval, PerDeal, gains, student
from arena.stats.ranking import Measure, groups_of, rate
from arena.stats.reading import Results, Watcher, read_results
from arena.stats.sequential import BOUND, SequentialTest
from arena.stats.standings import Row, Standings, summarise
from arena.stats.sums import sums_of_products
from arena.stats.sweep import Gap
from arena.stats.tally import Tally, TallyRecord

__all__ = [
    "BOUND",
    "Duel",
    "Gap",
    "Interval",
    "Match",
    "Measure",
    "PerDeal",
    "Results",
    "Rounds",
    "Row",
    "SequentialTest",
    "Standings",
    "Tally",
    "TallyRecord",
    "Watcher",
    "elo",
    "estimate",
    "gains",
    "groups_of",
    "judge_duel",
    "plan_caveats",
    "rate",
    "read_results",
    "student",
    "summarise",
    "sums_of_products",
    "totals",
]
