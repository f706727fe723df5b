"""Looking into games: review, advice and highlights."""

from arena.analysis.advice import rank_throws
from arena.analysis.comparison import Answers, Comparison, compare
from arena.analysis.exporting import export
from arena.analysis.highlights import Highlight, Highlights
from arena.analysis.review import (
    BLUNDER,
    ENDGAME,
    Costs,
    Judgement,
    add_up,
    costliest,
    judge_game,
    sample,
)
from arena.analysis.verifying import verify

__all__ = [
    "BLUNDER",
    "ENDGAME",
    "Answers",
    "Comparison",
    "Costs",
    "Highlight",
    "Highlights",
    "Judgement",
    "add_up",
    "compare",
    "costliest",
    "export",
    "judge_game",
    "rank_throws",
    "sample",
    "verify",
]
