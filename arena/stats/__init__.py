"""Figures from games: tallies, intervals, Elo, the standings and the sequential test."""

from arena.stats.duel import Duel, judge_duel
from arena.stats.sequential import BOUND, SequentialTest
from arena.stats.standings import FaultRow, Row, Standings, summarise, tally_logs
from arena.stats.tally import Tally

__all__ = [
    "BOUND",
    "Duel",
    "FaultRow",
    "Row",
    "SequentialTest",
    "Standings",
    "Tally",
    "judge_duel",
    "summarise",
    "tally_logs",
]
