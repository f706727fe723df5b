"""`arena rate` estimates win rates against champion from decisions."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.cli.flags import BOT, add_csv, add_new_run, add_playing, add_sandbox, number, typed
from arena.cli.playing import play_and_report
from arena.cli.rating import rate_and_show
from arena.config.config import RATED_GAMES, Overrides, config_of_rating
from arena.config.values import seconds
from arena.entries.cached_copies import resolve
from arena.errors import BadInput
from arena.ratings import GamesToRate
from arena.tournament.run import begin
from referee.cribbage.rules import MAX_TARGET

EXAMPLE = "arena rate expert greedy --games 20 --out runs/rating"
_FOR_PLAYING = "seed", "target", "move_time", "sandbox", "cluster"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="*", metavar="BOT", help=f"{BOT}; or one config of bots")
    logs = "rate games that have been played against champion"
    parser.add_argument("--logs", type=Path, nargs="+", metavar="DIR_OR_LOG", help=logs)
    games = f"for each bot; default: {RATED_GAMES}, or all that the logs hold"
    parser.add_argument("--games", type=number(), metavar="N", help=games)
    parser.add_argument("--target", type=number(most=MAX_TARGET), metavar="N", help="default: 121")
    clock = "default: what a bot.yaml asks for, or 2s"
    parser.add_argument("--move-time", type=typed(seconds), metavar="TIME", help=clock)
    add_sandbox(parser)
    add_new_run(parser)
    add_playing(parser)
    add_csv(parser)


def _rate_logs(args: Namespace) -> int:
    for flag in _FOR_PLAYING:
        if getattr(args, flag) is not None:
            raise BadInput(f"--logs plays no games, so it takes no --{flag.replace('_', '-')}")
    ratings = rate_and_show(GamesToRate.at(args.logs, args.games), args, args.out)
    if not ratings.ratings:
        problem = f"{args.logs[0]} holds no game of two players against champion"
        raise BadInput("\n".join([problem, *ratings.warnings]))
    return 0


def main(args: Namespace) -> int:
    if bool(args.bots) == bool(args.logs):
        raise BadInput("give either the bots to rate, or --logs with games that have been played")
    if args.logs:
        return _rate_logs(args)
    overrides = Overrides(target=args.target, move_time=args.move_time, sandbox=args.sandbox)
    config = config_of_rating(args.bots, overrides, resolve, args.games, args.seed)
    with begin(config, args.out) as run:
        return play_and_report(run, args)
