"""`arena standings`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.cli.flags import add_json
from arena.stats import summarise, tally_logs
from arena.ui.terminal import print_csv, print_json, print_standings, warn


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG")
    form = parser.add_mutually_exclusive_group()
    add_json(form)
    form.add_argument("--csv", action="store_true", help="print a table for spreadsheets")


def main(args: Namespace) -> int:
    tallies, notes = tally_logs(args.paths)
    for note in notes:
        warn(note)
    standings = summarise(tallies)
    if args.json:
        print_json(standings)
    elif args.csv:
        print_csv(standings)
    else:
        firsts = sorted((tally.path, tally.first_game) for tally in tallies if tally.games)
        print_standings(standings, firsts[0][1] if firsts else 1)
    return 0
