"""`arena resume` finishes or extends a run, or goes on with a person's game."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.cli.flags import add_playing, add_sandbox, number
from arena.cli.playing import play_and_report
from arena.errors import BadInput
from arena.sitting import SittingFolder, is_sitting
from arena.tournament import resume

EXAMPLE = "arena resume runs/first --games 400"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--games", type=number(), metavar="N", help="the new total for each match")
    add_sandbox(parser)
    add_playing(parser)


def main(args: Namespace) -> int:
    if is_sitting(args.folder):
        from arena.cli.play import resume_sitting

        if args.games or args.jobs or args.cluster or args.json:
            raise BadInput(
                f"{args.folder} holds a game of `arena play`, which takes none of those flags"
            )
        return resume_sitting(SittingFolder.reopen(args.folder), args.sandbox)
    with resume(args.folder, args.games, args.sandbox) as run:
        return play_and_report(run, args)
