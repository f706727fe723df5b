"""`arena compare` shows where two bots choose differently."""

from argparse import ArgumentParser, Namespace

import trio

from arena.analysis.comparison import compare
from arena.check.comparing import question
from arena.cli.flags import BOT, add_json, add_settings, number, overrides_of
from arena.config.inplace import from_arguments
from arena.entries.cached_copies import resolve
from arena.errors import ArenaError, first_cause
from arena.ui.terminal.comparison import print_comparison
from arena.ui.terminal.printing import print_json
from arena.ui.terminal.progress import progress_bar
from arena.ui.wording.decisions import position
from referee.processes.programs import CannotStart
from referee.processes.sandbox import lacking_sandbox

EXAMPLE = "arena compare greedy expert --games 20"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help=BOT)
    parser.add_argument("second", metavar="B", help="likewise")
    games = "to take the positions from; default: 100"
    parser.add_argument("--games", type=number(most=10_000), default=100, metavar="N", help=games)
    parser.add_argument("--seed", default="1", metavar="S", help="fixes the cards; default: 1")
    add_settings(parser)
    add_json(parser)


def main(args: Namespace) -> int:
    bots = from_arguments([args.first, args.second], resolve=resolve)
    settings = overrides_of(args).settings_for(bots)
    if advice := lacking_sandbox(bots, settings):
        raise ArenaError(advice)
    with progress_bar("Comparing", None):
        try:
            answers = trio.run(question, bots, settings, args.games, args.seed)
        except* CannotStart as errors:
            raise ArenaError(str(first_cause(errors))) from None
        found = compare([bot.name for bot in bots], args.seed, answers, position)
    if args.json:
        print_json(found)
    else:
        print_comparison(found)
    return 0
