"""`arena play`"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import trio

from arena.analysis import Logged, add_up, costliest, judge_game
from arena.cli.flags import add_new_run, number
from arena.config import from_arguments
from arena.entries import resolve
from arena.errors import BadInput
from arena.store import RunFolder, append_to_log
from arena.ui.seat import Left, sit
from arena.ui.terminal import JUDGE, choice, command, percent, position, say
from referee.cribbage import MAX_TARGET, Rules
from referee.formats import GameRecord


def _print_review(rules: Rules, record: GameRecord) -> None:
    yours = [each for each in judge_game(rules, record) if each.view.seat == 0]
    costs = add_up(record.seats[0], [Logged(Path(), rules, record)], yours)
    say(
        f"Review: you gave away {percent(costs.total)} of winning chance,"
        f" {percent(costs.discards)} in discards and {percent(costs.plays)} in plays."
    )
    for each in costliest(yours, 3):
        say(f"Deal {each.view.deal}: you {choice(each)}", f"{percent(each.cost):>6}  ")
        say(f"as {position(each.view)}", " " * 8)
    print(JUDGE)


def add_flags(parser: ArgumentParser) -> None:
    others = "one, two or three, clockwise from you; default: champion"
    parser.add_argument("bots", nargs="*", default=["champion"], metavar="BOT", help=others)
    parser.add_argument(
        "--target", type=number(most=MAX_TARGET), default=121, metavar="N", help="default: 121"
    )
    parser.add_argument("--count", action="store_true", help="count your own hand and crib")
    add_new_run(parser)


def main(args: Namespace) -> int:
    if len(args.bots) > 3:
        raise BadInput(f"a table seats you and up to three bots, not {len(args.bots)}")
    bots = from_arguments(args.bots, ["you"], resolve)
    rules = Rules(1 + len(bots), args.target)
    folder = RunFolder.create(args.out)
    log = folder.path / "game.jsonl"
    record = None
    try:
        record = trio.run(sit, bots, rules, args.seed, partial(append_to_log, log), args.count)
    except* Left:
        print("You have left the table.")
    finally:
        if not log.exists():
            folder.abandon()
        folder.close()
    if record:
        print()
        _print_review(rules, record)
        print(f"See the game again:\n  {command('replay', log, '--game', 1)}")
    return 0
