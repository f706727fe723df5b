"""This package prints figures and games in the terminal."""

from arena.ui.terminal.advice import print_moves, print_throws
from arena.ui.terminal.board import BOARD_COLUMNS, board_lines
from arena.ui.terminal.comparison import print_comparison
from arena.ui.terminal.duel import gain_sentence, print_duel, print_verdict, verdict_sentence
from arena.ui.terminal.league import (
    LeagueNews,
    change_sentence,
    deadline_sentence,
    print_entries,
    print_league,
)
from arena.ui.terminal.printing import (
    amount,
    command,
    decimal,
    milliseconds,
    percent,
    plural,
    print_json,
    repeat_warnings,
    say,
    warn,
    wrapped,
)
from arena.ui.terminal.progress import Progress, logged_size, progress_bar
from arena.ui.terminal.ratings import METHOD, cost_text, print_ratings
from arena.ui.terminal.results import print_commits, print_results
from arena.ui.terminal.review import (
    JUDGE,
    choice,
    drill_result,
    give_or_take,
    mistake_text,
    position,
    print_costs,
    print_mistake,
    standing,
    what_it_cost,
)
from arena.ui.terminal.spreadsheet import (
    csv_text,
    league_csv,
    print_for_spreadsheet,
    print_utf8,
    standings_csv,
    with_columns,
)
from arena.ui.terminal.standings import elo_text, points_span
from arena.ui.terminal.sweep import gap_text, sweep_sentence
from arena.ui.terminal.transcript import Transcript
from arena.ui.terminal.tuning import how_to_enter, tuning_findings

__all__ = [
    "BOARD_COLUMNS",
    "JUDGE",
    "METHOD",
    "LeagueNews",
    "Progress",
    "Transcript",
    "amount",
    "board_lines",
    "change_sentence",
    "choice",
    "command",
    "cost_text",
    "csv_text",
    "deadline_sentence",
    "decimal",
    "drill_result",
    "elo_text",
    "gain_sentence",
    "gap_text",
    "give_or_take",
    "how_to_enter",
    "league_csv",
    "logged_size",
    "milliseconds",
    "mistake_text",
    "percent",
    "plural",
    "points_span",
    "position",
    "print_commits",
    "print_comparison",
    "print_costs",
    "print_duel",
    "print_entries",
    "print_for_spreadsheet",
    "print_json",
    "print_league",
    "print_mistake",
    "print_moves",
    "print_ratings",
    "print_results",
    "print_throws",
    "print_utf8",
    "print_verdict",
    "progress_bar",
    "repeat_warnings",
    "say",
    "standing",
    "standings_csv",
    "sweep_sentence",
    "tuning_findings",
    "verdict_sentence",
    "warn",
    "what_it_cost",
    "with_columns",
    "wrapped",
]
