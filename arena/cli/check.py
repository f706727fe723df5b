"""`arena check`"""

import os
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

import trio

from arena.check import Checker, Problem, need_sandbox, unusable
from arena.cli.flags import BOT
from arena.config import entry_at, from_argument
from arena.entries import Unusable, bot_in_copy, copy_in
from arena.errors import BadInput
from arena.ui.terminal import say
from referee.formats import excerpt, printable
from referee.match import BotSpec, MatchSettings, Sandbox


def _passed(step: str, note: str) -> None:
    print(f"ok    {step:16}{printable(note)}".rstrip(), flush=True)


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=f"{BOT}, or a zip file")
    parser.add_argument("--sandbox", action="store_true", help="shut it in, as a league does")


def main(args: Namespace) -> int:
    settings = MatchSettings(sandbox=Sandbox() if args.sandbox else None)
    if args.sandbox:
        need_sandbox()
    if len(args.bots) == 1:
        return _check_named(args.bots[0], settings)
    failed = []
    for text in args.bots:
        print(f"== {printable(text)}")
        try:
            status = _check_named(text, settings)
        except BadInput as error:
            say(str(error), "FAIL  ")
            status = 1
        failed += [text] * status
        print()
    ready = f"{len(args.bots) - len(failed)} of {len(args.bots)} bots are ready to play."
    say(f"{ready} These are not: {', '.join(failed)}." if failed else ready)
    return int(bool(failed))


def _check_named(text: str, settings: MatchSettings) -> int:
    if not (text.lower().endswith(".zip") and os.path.isfile(text)):
        return _check(from_argument(text), settings)
    entry = entry_at(Path(text))
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        try:
            copy_in(entry, copy := Path(scratch, "bot"))
            return _check(bot_in_copy(entry, copy), settings)
        except Unusable as error:
            print("FAIL  unpacking\n")
            return _tell(unusable(error))


def _check(bot: BotSpec, settings: MatchSettings) -> int:
    checker = Checker(bot, settings, _passed)
    problem: Problem | None = trio.run(checker.run)
    if not problem:
        say(f"{bot.name} is ready to play.")
        return 0
    print(f"FAIL  {checker.step}\n")
    return _tell(problem)


def _tell(problem: Problem) -> int:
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
