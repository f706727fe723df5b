"""Looking into games: review, advice and highlights."""

from arena.analysis.advice import Adviser, Option, Throw
from arena.analysis.card_input import Told, read_position, read_scores, read_typed, with_suits
from arena.analysis.comparison import Answers, Comparison, compare
from arena.analysis.costs import MOST_KEPT, Costs, Review
from arena.analysis.explaining import Spell, explain
from arena.analysis.exporting import export
from arena.analysis.habits import ENDGAME
from arena.analysis.highlights import Highlight, Highlights
from arena.analysis.judge import AS_GOOD, evaluate, winning_chance
from arena.analysis.positions import Position, keep_positions, read_positions
from arena.analysis.rated_games import RatedGame, challenger_in, find_games, weigh_games
from arena.analysis.rating import Estimate, Rating, Ratings, rate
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
from arena.analysis.rollout_costs import DROPPED, Part
from arena.analysis.verifying import verify

__all__ = [
    "AS_GOOD",
    "BLUNDER",
    "DROPPED",
    "ENDGAME",
    "MOST_KEPT",
    "Adviser",
    "Answers",
    "Comparison",
    "Costs",
    "Estimate",
    "Highlight",
    "Highlights",
    "Judgement",
    "Logged",
    "Mistake",
    "Option",
    "Part",
    "Position",
    "RatedGame",
    "Rating",
    "Ratings",
    "Review",
    "Spell",
    "Throw",
    "Told",
    "challenger_in",
    "compare",
    "costliest",
    "evaluate",
    "explain",
    "export",
    "find_games",
    "judge_game",
    "judge_games",
    "keep_positions",
    "rate",
    "read_position",
    "read_positions",
    "read_scores",
    "read_typed",
    "sample",
    "verify",
    "weigh_games",
    "winning_chance",
    "with_suits",
]
