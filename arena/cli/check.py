"""`arena check`"""

from argparse import ArgumentParser, Namespace

import trio

from arena.check import Checker, Problem
from arena.cli.flags import BOT
from arena.config import from_argument
from arena.ui.terminal import say
from referee.formats import excerpt, printable


def _passed(step: str, note: str) -> None:
    print(f"ok    {step:16}{printable(note)}".rstrip(), flush=True)


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=BOT)


def main(args: Namespace) -> int:
    entrant = from_argument(args.bot)
    checker = Checker(entrant, _passed)
    problem: Problem | None = trio.run(checker.run)
    if not problem:
        say(f"{entrant.name} is ready to play.")
        return 0
    print(f"FAIL  {checker.step}\n")
    first, *rest = problem.seen.splitlines()
    say(first, "Seen:  ")
    for line in rest:
        print(f"       {printable(line)}")
    if problem.reply:
        print(f"Reply: {excerpt(problem.reply, 300)}")
    say(problem.cause, "Cause: ")
    say(problem.fix, "Fix:   ")
    if problem.stderr:
        print("\nThe end of its standard error:", problem.stderr, sep="\n")
    if problem.lines:
        print("\nTo see it again, start the bot and paste:", *problem.lines, sep="\n")
    return 1
