"""`arena resume`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.cli.flags import add_playing, number
from arena.cli.playing import play_and_report
from arena.tournament import resume


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--games", type=number(), metavar="N", help="the new total for each match")
    add_playing(parser)


def main(args: Namespace) -> int:
    with resume(args.folder, args.games) as run:
        return play_and_report(run, args)
