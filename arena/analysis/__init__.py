"""Looking into games: review, advice and highlights."""

from arena.analysis.advice import Option, Throw, rank_moves, rank_throws
from arena.analysis.card_input import read_scores, read_typed, view_of_play, with_suits
from arena.analysis.comparison import Answers, Comparison, compare
from arena.analysis.exporting import export
from arena.analysis.habits import ENDGAME
from arena.analysis.highlights import FORFEIT, Highlight, Highlights
from arena.analysis.positions import Position, keep_positions, read_positions
from arena.analysis.review import (
    BLUNDER,
    Costs,
    Judgement,
    Logged,
    Mistake,
    add_up,
    costliest,
    judge_game,
    judge_games,
    sample,
    worst_of_each_habit,
)
from arena.analysis.verifying import verify

__all__ = [
    "BLUNDER",
    "ENDGAME",
    "FORFEIT",
    "Answers",
    "Comparison",
    "Costs",
    "Highlight",
    "Highlights",
    "Judgement",
    "Logged",
    "Mistake",
    "Option",
    "Position",
    "Throw",
    "add_up",
    "compare",
    "costliest",
    "export",
    "judge_game",
    "judge_games",
    "keep_positions",
    "rank_moves",
    "rank_throws",
    "read_positions",
    "read_scores",
    "read_typed",
    "sample",
    "verify",
    "view_of_play",
    "with_suits",
    "worst_of_each_habit",
]
