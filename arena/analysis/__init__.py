"""This package looks into games: it has reviews, ratings, advice and highlights."""

from arena.analysis.advice import Adviser, Hint, Option, Throw
from arena.analysis.card_input import (
    TypedPosition,
    read_position,
    read_scores,
    read_typed,
    with_suits,
)
from arena.analysis.comparison import Answers, Comparison, compare
from arena.analysis.costs import Costs, Review, worst_of_each_habit
from arena.analysis.evidence import BRIEF, QUICK
from arena.analysis.explaining import FormatCards, ReasonStyle
from arena.analysis.exporting import export
from arena.analysis.habits import ENDGAME, Habit
from arena.analysis.highlights import Highlight, Highlights
from arena.analysis.judge import evaluate, winning_chance
from arena.analysis.positions import Position, keep_positions, read_positions
from arena.analysis.rated_games import (
    ChampionGame,
    RatedGame,
    challenger_in,
    cost_games,
    find_games,
)
from arena.analysis.rating import CostEstimate, Rating, Ratings, rate
from arena.analysis.review import (
    BLUNDER,
    Judgement,
    Logged,
    Mistake,
    confirmed,
    costliest,
    judge_first_choices,
    judge_game,
    judge_games,
    sample,
)
from arena.analysis.rollout_costs import DROPPED, Part, was_dropped
from arena.analysis.verdicts import COSTLY, Verdict
from arena.analysis.verifying import verify

__all__ = [
    "BLUNDER",
    "BRIEF",
    "COSTLY",
    "DROPPED",
    "ENDGAME",
    "QUICK",
    "Adviser",
    "Answers",
    "ChampionGame",
    "Comparison",
    "CostEstimate",
    "Costs",
    "FormatCards",
    "Habit",
    "Highlight",
    "Highlights",
    "Hint",
    "Judgement",
    "Logged",
    "Mistake",
    "Option",
    "Part",
    "Position",
    "RatedGame",
    "Rating",
    "Ratings",
    "ReasonStyle",
    "Review",
    "Throw",
    "TypedPosition",
    "Verdict",
    "challenger_in",
    "compare",
    "confirmed",
    "cost_games",
    "costliest",
    "evaluate",
    "export",
    "find_games",
    "judge_first_choices",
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
    "was_dropped",
    "winning_chance",
    "with_suits",
    "worst_of_each_habit",
]
