"""`arena run` plays a tournament or a sweep."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from arena.cli.flags import BOT, add_new_run, add_playing, add_settings, number, overrides_of
from arena.cli.playing import play_and_report
from arena.config.config import config_of_bots, read_config
from arena.entries.cached_copies import resolve
from arena.tournament.run import begin

EXAMPLE = "arena run --bot expert --bot greedy --bot random --games 200 --out runs/first"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "config", type=Path, nargs="?", metavar="CONFIG", help="not needed with --bot"
    )
    parser.add_argument("--bot", action="append", default=[], help=f"add an entrant: {BOT}")
    parser.add_argument("--games", type=number(), metavar="N", help="in each match")
    add_settings(parser)
    add_new_run(parser)
    parser.add_argument("--wire", action="store_true", help="keep each process's transcript")
    add_playing(parser)


def main(args: Namespace) -> int:
    if args.config:
        config = read_config(args.config, args.bot, overrides_of(args), resolve)
    else:
        config = config_of_bots(args.bot, overrides_of(args), resolve)
    seed = config.seed if args.seed is None else args.seed
    config = replace(config, games=args.games or config.games, seed=seed)
    with begin(config, args.out, args.wire) as run:
        return play_and_report(run, args)
