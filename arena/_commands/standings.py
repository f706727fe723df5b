"""`arena standings`"""

from argparse import Namespace

from arena._display.standings import print_csv, print_standings
from arena._display.terminal import print_json, warn
from arena._figures.standings import summarise, tally_logs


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
