"""`arena duel`"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from arena.cli.flags import BOT, add_new_run, add_playing, add_settings, number, overrides_of, typed
from arena.cli.playing import play_and_report
from arena.config import Config, from_arguments
from arena.tournament import begin
from referee.match import MatchSettings


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("new", metavar="NEW", help=BOT)
    parser.add_argument("old", metavar="OLD", help="likewise")
    margin = "the gain worth finding, in points of win rate; default: 2"
    parser.add_argument("--margin", type=typed(_margin), default=2.0, help=margin)
    parser.add_argument(
        "--max-games", type=number(), default=200_000, metavar="N", help="default: 200,000"
    )
    add_settings(parser, players=(2, 4))
    add_new_run(parser)
    add_playing(parser)


def _margin(text: str) -> float:
    with suppress(ValueError):
        if 0.05 <= (margin := float(text.removesuffix("%"))) < 50:
            return margin
    raise ValueError("must be in points of win rate, from 0.05 to under 50")


def main(args: Namespace) -> int:
    settings = overrides_of(args).applied_to(MatchSettings())
    config = Config(from_arguments([args.new, args.old]), args.max_games, args.seed, settings)
    with begin(config, args.out, margin=args.margin) as run:
        return play_and_report(run, args)
