"""`arena check` tests that bots speak the protocol."""

import os
import tempfile
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from arena.analysis.positions import SetPosition, read_positions
from arena.check.asking import answers_to
from arena.check.causes import with_missing_parts
from arena.check.steps import check_fully
from arena.cli.flags import BOT, add_sandbox, typed
from arena.cli.loop import run_until_signal
from arena.config.config import Overrides
from arena.config.entry import Kind, entry_of_argument
from arena.config.inplace import from_arguments
from arena.config.values import seconds
from arena.entries.cached_copies import origin_of, resolve
from arena.entries.failures import InvalidEntry
from arena.entries.missing_parts import missing_from
from arena.entries.snapshots import snapshot
from arena.entries.sources import source_of
from arena.errors import ArenaError, BadInput
from arena.ui.terminal.printing import say, wrapped
from arena.ui.wording.decisions import position
from referee.formats.faults import Fault
from referee.formats.problems import Problem
from referee.formats.text import excerpt, plural, printable
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.preparing import cannot_play
from referee.processes.programs import CannotStart
from referee.processes.sandbox import lacking_sandbox

EXAMPLE = "arena check mybot"


def _passed(step: str, note: str) -> None:
    print(wrapped(printable(note), f"ok    {step:16}") or f"ok    {step}", flush=True)


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=BOT)
    add_sandbox(parser)
    kept = "put these kept positions to it, in place of the usual steps"
    parser.add_argument("--positions", type=Path, metavar="FILE", help=kept)
    clock = "default: what its bot.yaml asks for, or 2s"
    parser.add_argument("--move-time", type=typed(seconds), metavar="TIME", help=clock)
    parser.add_argument(
        "--start-time",
        type=typed(seconds),
        default=MatchSettings().start_time,
        metavar="TIME",
        help="default: 30s",
    )


def _settings_for(bot: BotSpec, args: Namespace) -> MatchSettings:
    """Return the settings that the flags ask for, or raise if a sandbox is needed and missing."""
    settings = Overrides(move_time=args.move_time, sandbox=args.sandbox).settings_for([bot])
    if advice := lacking_sandbox([bot], settings):
        raise ArenaError(advice)
    return replace(settings, start_time=args.start_time)


def main(args: Namespace) -> int:
    check = partial(_check_named, args=args)
    if args.positions:
        if not (positions := read_positions(args.positions)):
            raise BadInput(f"{args.positions} holds no positions")
        check = partial(_put_positions, args=args, positions=positions)
    if len(args.bots) == 1:
        return check(args.bots[0])
    failed = []
    for text in args.bots:
        print(f"== {printable(text)}")
        try:
            status = check(text)
        except BadInput as error:
            say(str(error), "FAIL  ")
            status = 1
        if status:
            failed.append(text)
        print()
    state = "pass" if args.positions else "are ready to play"
    ready = f"{len(args.bots) - len(failed)} of {len(args.bots)} bots {state}."
    say(f"{ready} These are not: {', '.join(failed)}." if failed else ready)
    return int(bool(failed))


def _put_positions(text: str, args: Namespace, positions: list[SetPosition]) -> int:
    (bot,) = from_arguments([text], resolve=resolve)
    settings = _settings_for(bot, args)
    wrong = 0
    try:
        answers = run_until_signal(partial(answers_to, bot, settings, positions))
    except CannotStart as error:
        raise ArenaError(cannot_play({bot.name: str(error)})) from None
    for each, answer in zip(positions, answers, strict=True):
        if answer not in each.accepted:
            wrong += 1
            did = (
                f"had a fault ({answer.kind}): {answer}"
                if isinstance(answer, Fault)
                else f"chose {' '.join(answer)}"
            )
            say(f"{each.place}: as {position(each.view)}", "FAIL  ")
            say(f"It {did}. Accepted: {', '.join(map(' '.join, each.accepted))}.", " " * 6)
    say(
        f"{bot.name} gave an accepted answer in {len(positions) - wrong}"
        f" of {plural(len(positions), 'position')}."
    )
    return int(bool(wrong))


def _check_named(text: str, args: Namespace) -> int:
    entry = entry_of_argument(text)
    if entry.kind is not Kind.FILE or not os.path.exists(entry.place):
        (bot,) = from_arguments([text], resolve=resolve)
        return _check(bot, args, missing_from(bot, Path(bot.dir)) if bot.kind == "folder" else [])
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        try:
            copy = snapshot(source_of(entry), Path(scratch, "bot"))
        except InvalidEntry as error:
            print("FAIL  unpacking\n")
            return _print_problem(error.problem)
        bot = replace(copy.bot, origin=origin_of(entry, copy))
        return _check(bot, args, missing_from(bot, copy.folder, copy.submodules))


def _check(bot: BotSpec, args: Namespace, missing: list[Problem]) -> int:
    settings = _settings_for(bot, args)
    failure = run_until_signal(partial(check_fully, bot, settings, _passed))
    if not failure:
        for part in missing:
            say(part.advice, "Note:  ")
        say(f"{bot.name} is ready to play.")
        return 0
    print(f"FAIL  {failure.step}\n")
    return _print_problem(with_missing_parts(failure.problem, missing))


def _print_problem(problem: Problem) -> int:
    first, *rest = (problem.seen or problem.cause).splitlines()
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
