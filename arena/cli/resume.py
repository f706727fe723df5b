"""`arena resume` finishes or extends a run, or goes on with a person's game."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.cli.flags import add_playing, add_sandbox, number
from arena.cli.playing import play_and_report
from arena.errors import BadInput
from arena.sitting import SittingFolder, is_sitting
from arena.store import overridden_variables
from arena.tournament import resume
from arena.ui.terminal import warn
from referee.match import BotSpec

EXAMPLE = "arena resume runs/first --games 400"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--games", type=number(), metavar="N", help="the new total for each match")
    add_sandbox(parser)
    add_playing(parser)


def _say_changed(bot: BotSpec) -> None:
    warn(f"{bot.name} has changed. It plays on as it is now, so its figures will mix its versions.")
    if names := overridden_variables(bot):
        warn(f"the run, and not {bot.name}'s bot.yaml, sets these variables: {', '.join(names)}.")


def main(args: Namespace) -> int:
    if is_sitting(args.folder):
        from arena.cli.play import resume_sitting

        if args.games or args.jobs or args.cluster or args.json:
            raise BadInput(
                f"{args.folder} holds a game of `arena play`, which takes none of those flags"
            )
        return resume_sitting(SittingFolder.reopen(args.folder), args.sandbox)
    with resume(args.folder, args.games, args.sandbox) as run:
        for bot in run.changed_bots():
            _say_changed(bot)
        return play_and_report(run, args)
