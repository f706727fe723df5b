"""`arena duel` plays until it is clear whether one bot is stronger than another."""

from argparse import ArgumentParser, Namespace

from arena.cli.flags import BOT, add_new_run, add_playing, add_settings, number, overrides_of, typed
from arena.cli.playing import play_and_report
from arena.config.config import DUEL_GAMES, DUEL_MARGIN, config_of_duel
from arena.config.inplace import from_arguments
from arena.config.values import margin_points
from arena.entries.cached_copies import resolve
from arena.tournament.run import begin

EXAMPLE = "arena duel expert greedy --out runs/duel"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("new", metavar="NEW", help=BOT)
    parser.add_argument("old", metavar="OLD", help="likewise")
    margin = "the gain worth finding, in points of win rate; default: 2"
    parser.add_argument("--margin", type=typed(margin_points), default=DUEL_MARGIN, help=margin)
    gate = "test instead that NEW is not worse by the margin, as before a merge"
    parser.add_argument("--no-worse", action="store_true", help=gate)
    parser.add_argument(
        "--max-games", type=number(), default=DUEL_GAMES, metavar="N", help="default: 200,000"
    )
    add_settings(parser, players=(2, 4))
    add_new_run(parser)
    add_playing(parser)


def main(args: Namespace) -> int:
    config = config_of_duel(
        from_arguments([args.new, args.old], resolve=resolve),
        overrides_of(args),
        margin=args.margin,
        no_worse=args.no_worse,
        max_games=args.max_games,
        seed=args.seed,
    )
    with begin(config, args.out) as run:
        return play_and_report(run, args)
