"""`arena play`"""

from argparse import Namespace

import trio

from arena._config.entrants import from_arguments
from arena._display.review import JUDGE, choice, position
from arena._display.terminal import command, percent, say
from arena._errors import BadInput
from arena._figures.review import add_up, costliest, judge_game
from arena._run import matchlog
from arena._run.folder import RunFolder
from arena._seat.person import Left
from arena._seat.sitting import sit
from referee._log import GameRecord
from referee._rules import Rules


def _print_review(rules: Rules, record: GameRecord) -> None:
    yours = [each for each in judge_game(rules, record) if each.request.seat == 0]
    costs = add_up(record.seats[0], 1, yours)
    say(
        f"Review: you gave away {percent(costs.total)} of winning chance,"
        f" {percent(costs.discards)} in discards and {percent(costs.plays)} in plays."
    )
    for each in costliest(yours, 3):
        say(f"Deal {each.request.deal}: you {choice(each)}", f"{percent(each.cost):>6}  ")
        say(f"as {position(each)}", " " * 8)
    print(JUDGE)


def main(args: Namespace) -> int:
    if len(args.bots) > 3:
        raise BadInput(f"a table seats you and up to three bots, not {len(args.bots)}")
    bots = from_arguments(args.bots, ["you"])
    rules = Rules(1 + len(bots), args.target)
    folder = RunFolder.create(args.out)
    log = folder.path / "game.jsonl"
    record = None
    try:
        record = trio.run(
            sit, bots, rules, args.seed, lambda head, line: matchlog.append(log, head, [line])
        )
    except* Left:
        print("You have left the table.")
    finally:
        if not log.exists():
            folder.abandon()
        folder.close()
    if record:
        print()
        if record.fault:
            say(f"{record.seats[record.fault.seat]} forfeited: {record.fault.detail}")
        _print_review(rules, record)
        print(f"See the game again:\n  {command('replay', log, '--game', 1)}")
    return 0
