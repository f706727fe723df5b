"""Look into games: reviews, ratings, advice and highlights."""

from arena.analysis.advice import Adviser, Hint, Option, Throw
from arena.analysis.card_input import read_played, read_scores, read_typed, with_suits
from arena.analysis.champion import evaluate, winning_chance
from arena.analysis.comparison import Answers, Comparison, compare
from arena.analysis.explaining import FormatCards, ReasonStyle
from arena.analysis.exporting import Example, export
from arena.analysis.games import (
    DROPPED,
    BotGame,
    GameDecisions,
    judge_game,
    judge_games,
    meets_champion,
    was_dropped,
)
from arena.analysis.habits import Habit, Part, part_of
from arena.analysis.highlights import Highlight, Highlights
from arena.analysis.judge import BLUNDER, COSTLY, Judgement, glance, rolled_out
from arena.analysis.positions import Position, keep_positions, read_positions
from arena.analysis.rating import Rating, Ratings, against_champion, find_games, goes_by_pegs, rate
from arena.analysis.reasons import explained
from arena.analysis.review import (
    Case,
    Costs,
    HabitCost,
    Mistake,
    cases_in,
    costs_of,
    habits_of,
    sample,
    worst_cases,
    worst_of_each_habit,
)
from arena.analysis.score_sheets import (
    SUFFIXES,
    ScoreSheet,
    add_deal,
    read_deal,
    read_sheet,
    sheets_in,
)
from arena.analysis.totals import JudgedGame, Totals, totals_by_bot
from arena.analysis.typed_deals import TypedPosition, read_position
from arena.analysis.verifying import verify

__all__ = [
    "BLUNDER",
    "COSTLY",
    "DROPPED",
    "SUFFIXES",
    "Adviser",
    "Answers",
    "BotGame",
    "Case",
    "Comparison",
    "Costs",
    "Example",
    "FormatCards",
    "GameDecisions",
    "Habit",
    "HabitCost",
    "Highlight",
    "Highlights",
    "Hint",
    "JudgedGame",
    "Judgement",
    "Mistake",
    "Option",
    "Part",
    "Position",
    "Rating",
    "Ratings",
    "ReasonStyle",
    "ScoreSheet",
    "Throw",
    "Totals",
    "TypedPosition",
    "add_deal",
    "against_champion",
    "cases_in",
    "compare",
    "costs_of",
    "evaluate",
    "explained",
    "export",
    "find_games",
    "glance",
    "goes_by_pegs",
    "habits_of",
    "judge_game",
    "judge_games",
    "keep_positions",
    "meets_champion",
    "part_of",
    "rate",
    "read_deal",
    "read_played",
    "read_position",
    "read_positions",
    "read_scores",
    "read_sheet",
    "read_typed",
    "rolled_out",
    "sample",
    "sheets_in",
    "totals_by_bot",
    "verify",
    "was_dropped",
    "winning_chance",
    "with_suits",
    "worst_cases",
    "worst_of_each_habit",
]
