"""`arena standings` adds up the logs of runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.cli.flags import add_json
from arena.errors import BadInput
from arena.league.gradebook import gradebook_of
from arena.league.leaderboard import LeagueStandings, LeagueStatus
from arena.league.roll import roll_of
from arena.results import results_at
from arena.stats.duel import Duel
from arena.stats.standings import Standings
from arena.ui.spreadsheet import csv_text, league_csv, standings_csv
from arena.ui.terminal.duel import print_verdict
from arena.ui.terminal.league import print_entries
from arena.ui.terminal.printing import (
    print_for_spreadsheet,
    print_json,
    print_utf8,
    repeat_warnings,
    warn,
)
from arena.ui.terminal.results import print_results

EXAMPLE = "arena standings runs/first --csv"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG")
    form = parser.add_mutually_exclusive_group()
    add_json(form)
    form.add_argument("--csv", action="store_true", help="print a table for spreadsheets")
    marks = "print a closed contest's marks, as the class list's system imports them"
    form.add_argument("--gradebook", action="store_true", help=marks)
    parser.add_argument(
        "--excel",
        action="store_true",
        help="as --csv, but always marked as UTF-8 for Excel",
    )


def _print_gradebook(standings: Standings, folder: Path) -> None:
    if not isinstance(standings, LeagueStandings):
        raise BadInput("--gradebook takes the folder of one league")
    status = LeagueStatus.read(folder)
    book = gradebook_of(status.league, roll_of(status, standings))
    print_utf8(csv_text(book.rows, book.style, quotes_all=book.quotes_all))
    repeat_warnings(book.notes, shown=False)


def _print_csv(standings: Standings, folder: Path, for_excel: bool) -> None:
    if not isinstance(standings, LeagueStandings):
        print_for_spreadsheet(standings_csv(standings), for_excel)
        return
    roll = roll_of(LeagueStatus.read(folder), standings)
    print_for_spreadsheet(league_csv(standings, roll), for_excel)
    if standings.deadline and standings.phase != "closed":
        warn("the contest has not closed, so these figures are not final.")


def main(args: Namespace) -> int:
    results = results_at(args.paths)
    standings = results.standings
    if args.json:
        print_json(standings)
    elif args.gradebook:
        _print_gradebook(standings, args.paths[0])
    elif args.csv or args.excel:
        _print_csv(standings, args.paths[0], args.excel)
    else:
        firsts = sorted((tally.path, tally.first_game) for tally in results.tallies if tally.games)
        print_results(standings, firsts[0][1] if firsts else 1)
        if isinstance(standings, Duel) and standings.games:
            print()
            print_verdict(standings)
        elif isinstance(standings, LeagueStandings):
            print()
            print_entries(standings)
    is_shown = not (args.json or args.csv or args.excel or args.gradebook)
    if isinstance(standings, LeagueStandings):
        repeat_warnings(standings.notices, shown=False)
        repeat_warnings(standings.waiting_for, is_shown)
    repeat_warnings(standings.warnings, is_shown)
    return 0
