"""`arena resume` finishes or extends a run, or goes on with a person's game."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.cli.flags import add_csv, add_playing, add_sandbox, number, typed
from arena.cli.playing import play_and_report
from arena.config.models import money
from arena.errors import BadInput
from arena.sitting.folder import SittingFolder, is_sitting
from arena.store.withheld import overridden_variables
from arena.tournament.formats.fixed import DuelFormat
from arena.tournament.run import resume
from arena.ui.terminal.printing import warn
from referee.formats.text import name_list
from referee.match.settings import BotSpec

EXAMPLE = "arena resume runs/first --games 400"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--games", type=number(), metavar="N", help="the new total for each match")
    budget = "the new total that each language model may spend"
    parser.add_argument("--budget", type=typed(money), metavar="MONEY", help=budget)
    add_sandbox(parser)
    add_playing(parser)
    add_csv(parser)


def _say_changed(bot: BotSpec) -> None:
    warn(f"{bot.name} has changed. It plays on as it is now, so its figures will mix its versions.")
    if names := overridden_variables(bot):
        warn(f"the run, and not {bot.name}'s bot.yaml, sets these variables: {', '.join(names)}.")


def _say_own_models(bots: list[BotSpec], shells_model: str) -> None:
    names = list(dict.fromkeys(bot.model.name for bot in bots if bot.model))
    if names and shells_model not in names:
        warn(f"the run goes on with {name_list(names)}, and not with the MODEL in your shell.")


def main(args: Namespace) -> int:
    if is_sitting(args.folder):
        from arena.cli.play import resume_sitting

        if args.games or args.jobs or args.cluster or args.json or args.csv or args.budget:
            raise BadInput(
                f"{args.folder} holds a game of `arena play`, which takes none of those flags"
            )
        return resume_sitting(SittingFolder.reopen(args.folder), args.sandbox)
    with resume(args.folder, args.games, args.sandbox, args.budget) as run:
        if args.csv and not run.plan.rated:
            raise BadInput("--csv is for a rating. For any other run, use `arena standings --csv`")
        if args.games and isinstance(run.format, DuelFormat) and run.format.test.decided:
            warn(
                "this duel has its verdict, so it plays no more games. To measure the gain more"
                " closely, play the two bots with `arena run --games N`."
            )
        if shells := os.environ.get("MODEL"):
            _say_own_models(run.plan.members, shells)
        for bot in run.changed_bots():
            _say_changed(bot)
        return play_and_report(run, args)
