"""Looking into games: review, advice and highlights."""

from arena.analysis.advice import Adviser, Option, Throw
from arena.analysis.card_input import Told, read_position, read_scores, read_typed, with_suits
from arena.analysis.comparison import Answers, Comparison, compare
from arena.analysis.costs import Costs, Review
from arena.analysis.explaining import Spell, explain
from arena.analysis.exporting import export
from arena.analysis.habits import ENDGAME
from arena.analysis.highlights import Highlight, Highlights
from arena.analysis.judge import AS_GOOD, evaluate, winning_chance
from arena.analysis.positions import Position, keep_positions, read_positions
from arena.analysis.review import (
    BLUNDER,
    Judgement,
    Logged,
    Mistake,
    costliest,
    judge_game,
    judge_games,
    sample,
)
from arena.analysis.verifying import verify

__all__ = [
    "AS_GOOD",
    "BLUNDER",
    "ENDGAME",
    "Adviser",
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
    "Review",
    "Spell",
    "Throw",
    "Told",
    "compare",
    "costliest",
    "evaluate",
    "explain",
    "export",
    "judge_game",
    "judge_games",
    "keep_positions",
    "read_position",
    "read_positions",
    "read_scores",
    "read_typed",
    "sample",
    "verify",
    "winning_chance",
    "with_suits",
]
