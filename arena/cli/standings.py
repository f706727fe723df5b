"""`arena standings` adds up the logs of runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.cli.flags import add_json
from arena.cli.sources import results_at
from arena.league import LeagueStandings, members_of
from arena.stats import Duel
from arena.ui.terminal import (
    print_csv,
    print_entries,
    print_json,
    print_results,
    print_verdict,
    repeat_warnings,
)

EXAMPLE = "arena standings runs/first --csv"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG")
    form = parser.add_mutually_exclusive_group()
    add_json(form)
    form.add_argument("--csv", action="store_true", help="print a table for spreadsheets")
    parser.add_argument(
        "--excel",
        action="store_true",
        help="as --csv, but always marked as UTF-8 for Excel",
    )


def main(args: Namespace) -> int:
    results = results_at(args.paths)
    standings = results.standings
    if args.json:
        print_json(standings)
    elif args.csv or args.excel:
        members = members_of(args.paths[0]) if isinstance(standings, LeagueStandings) else ()
        print_csv(standings, members, args.excel)
    else:
        firsts = sorted((tally.path, tally.first_game) for tally in results.tallies if tally.games)
        print_results(standings, firsts[0][1] if firsts else 1)
        if isinstance(standings, Duel) and standings.games:
            print()
            print_verdict(standings)
        elif isinstance(standings, LeagueStandings):
            print()
            print_entries(standings)
    if isinstance(standings, LeagueStandings):
        repeat_warnings(standings.notices, shown=False)
        repeat_warnings(standings.waiting_for, shown=not (args.json or args.csv or args.excel))
    repeat_warnings(standings.warnings, shown=not (args.json or args.csv or args.excel))
    return 0
