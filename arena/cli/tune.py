"""`arena tune` searches for the best values of a bot's settings."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from arena.cli.flags import BOT, add_new_run, add_playing, add_settings, number, overrides_of, typed
from arena.cli.playing import play_and_report
from arena.config.config import Config
from arena.config.inplace import from_arguments
from arena.config.settings import read_setting
from arena.entries.cached_copies import resolve
from arena.errors import BadInput
from arena.tournament.formats.tune import least_budget
from arena.tournament.run import begin

EXAMPLE = "arena tune mybot CRIB=0.0..2.0 --against expert --games 20000"
_MOST_SETTINGS = 50


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=BOT)
    ranges = "an environment variable of the bot's; whole bounds give whole numbers"
    parser.add_argument(
        "settings", type=typed(read_setting), nargs="+", metavar="NAME=LOW..HIGH", help=ranges
    )
    parser.add_argument("--against", required=True, metavar="BOT", help="the opponent")
    parser.add_argument(
        "--games", type=number(), required=True, metavar="N", help="to spend in all"
    )
    add_settings(parser, players=(2, 4))
    add_new_run(parser)
    add_playing(parser)


def main(args: Namespace) -> int:
    names = [setting.name for setting in args.settings]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise BadInput(f"{twice} is given two ranges")
    if len(names) > _MOST_SETTINGS:
        raise BadInput(f"a tuning takes at most {_MOST_SETTINGS} settings, not {len(names)}")
    if args.games < (least := least_budget(len(names))):
        raise BadInput(f"--games must be at least {least} for these settings; 100,000 is usual")
    bots = from_arguments([args.bot, args.against], resolve=resolve)
    config = Config(bots, args.games, args.seed, overrides_of(args).settings_for(bots))
    with begin(replace(config, tuned=args.settings), args.out) as run:
        return play_and_report(run, args)
