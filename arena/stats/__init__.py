"""This package works out figures from games: tallies, intervals, Elo, standings and headlines."""

from arena.stats.by_part import ENDGAME
from arena.stats.caveats import bot_caveats, commits_of, plan_caveats
from arena.stats.censoring import GameSample, MeanCost, SampledGame, Stage
from arena.stats.duel import Duel, judge_duel
from arena.stats.headlines import (
    FINISHED,
    Finding,
    RunProgress,
    bots_out,
    headline,
    lead_of,
    random_share,
)
from arena.stats.intervals import (
    Interval,
    Rounds,
    elo,
    estimate,
    skewed_interval,
    standard_error,
    student,
    totals,
)
from arena.stats.matches import Match
from arena.stats.per_deal import PerDeal, gains
from arena.stats.ranking import Measure, groups_of, rate
from arena.stats.reading import Results, Watcher, read_results, standings_of_run, state_of_runs
from arena.stats.sequential import BOUND, SequentialTest, verdicts_of
from arena.stats.standings import FaultRow, Row, Standings, ranking_finding, summarise
from arena.stats.sweep import Gap, rivals_of_best
from arena.stats.tally import Tally, TallyRecord
from arena.stats.tuning import Tuning, judge_tuning, win_rate_of_first

__all__ = [
    "BOUND",
    "ENDGAME",
    "FINISHED",
    "Duel",
    "FaultRow",
    "Finding",
    "GameSample",
    "Gap",
    "Interval",
    "Match",
    "MeanCost",
    "Measure",
    "PerDeal",
    "Results",
    "Rounds",
    "Row",
    "RunProgress",
    "SampledGame",
    "SequentialTest",
    "Stage",
    "Standings",
    "Tally",
    "TallyRecord",
    "Tuning",
    "Watcher",
    "bot_caveats",
    "bots_out",
    "commits_of",
    "elo",
    "estimate",
    "gains",
    "groups_of",
    "headline",
    "judge_duel",
    "judge_tuning",
    "lead_of",
    "plan_caveats",
    "random_share",
    "ranking_finding",
    "rate",
    "read_results",
    "rivals_of_best",
    "skewed_interval",
    "standard_error",
    "standings_of_run",
    "state_of_runs",
    "student",
    "summarise",
    "totals",
    "verdicts_of",
    "win_rate_of_first",
]
