"""`arena check`"""

import os
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.check import Checker, Problem, need_sandbox, unusable, with_missing_parts
from arena.cli.flags import BOT, typed
from arena.cli.loop import run_until_signal
from arena.config import Kind, entry_of_argument, in_place, seconds
from arena.entries import Unusable, bot_in_copy, copy_in, missing_from, outdate_built_files
from arena.errors import BadInput
from arena.ui.terminal import say
from referee.formats import excerpt, printable
from referee.match import BotSpec, MatchSettings, Sandbox
from referee.processes import Finding


def _passed(step: str, note: str) -> None:
    print(f"ok    {step:16}{printable(note)}".rstrip(), flush=True)


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "bots", nargs="+", metavar="BOT", help=f"{BOT}, an archive or a source file"
    )
    parser.add_argument("--sandbox", action="store_true", help="shut it in, as a league does")
    usual = MatchSettings()
    for flag, default in (("--move-time", usual.move_time), ("--start-time", usual.start_time)):
        parser.add_argument(
            flag,
            type=typed(seconds),
            default=default,
            metavar="TIME",
            help=f"default: {default:g}s",
        )


def main(args: Namespace) -> int:
    settings = MatchSettings(
        move_time=args.move_time,
        start_time=args.start_time,
        sandbox=Sandbox() if args.sandbox else None,
    )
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
    entry = entry_of_argument(text)
    if entry.kind not in (Kind.FILE, Kind.GIT) or not os.path.exists(entry.place):
        bot = in_place(entry)
        return _check(
            bot, settings, missing_from(bot, Path(bot.dir)) if bot.kind == "folder" else []
        )
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        try:
            copied = copy_in(entry, copy := Path(scratch, "bot"))
            outdate_built_files(bot := bot_in_copy(entry, copy))
            return _check(bot, settings, missing_from(bot, copy, copied.submodules))
        except Unusable as error:
            print("FAIL  unpacking\n")
            return _tell(unusable(error))


def _check(bot: BotSpec, settings: MatchSettings, missing: list[Finding]) -> int:
    checker = Checker(bot, settings, _passed)
    problem = run_until_signal(checker.run)
    if not problem:
        for part in missing:
            say(str(part), "Note:  ")
        say(f"{bot.name} is ready to play.")
        return 0
    print(f"FAIL  {checker.step}\n")
    return _tell(with_missing_parts(problem, missing))


def _tell(problem: Problem) -> int:
    first, *rest = problem.seen.splitlines()
    say(first, "Seen:  ")
    for line in rest:
        print(f"       {printable(line)}")
    if problem.reply:
        print(f"Reply: {excerpt(problem.reply, 300)}")
    say(problem.cause, "Cause: ")
    fix, _, line = problem.fix.partition("Write it as: ")  # a command is never wrapped
    say(f"{fix}Write it as:" if line else fix, "Fix:   ")
    print(f"       {printable(line)}\n" if line else "", end="")
    if problem.stderr:
        print("\nThe end of its standard error:", problem.stderr, sep="\n")
    if problem.lines:
        print("\nTo see it again, start the bot and paste:", *problem.lines, sep="\n")
    return 1
