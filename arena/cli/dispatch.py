"""Parse the command line, call one command, and turn errors into a message."""

import contextlib
import gc
import signal
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterator, Sequence
from importlib import import_module
from textwrap import indent

from arena.cli.streams import (
    PipeSafeStream,
    escape_missing_characters,
    open_closed_streams,
    silence,
)
from arena.errors import INTERRUPTED, ArenaError, BadInput, describe, first_cause
from referee.formats.text import printable
from referee.processes.environment import tune_threads

_GROUPS = {
    "If you have a bot": {
        "new": "start a bot in a new folder",
        "check": "test that bots speak the protocol",
        "duel": "play until it is clear whether NEW is stronger than OLD",
        "rate": "estimate win rates against champion, from few games",
        "tune": "search for the best values of a bot's settings",
        "compare": "show where two bots choose differently",
        "review": "find the habits and decisions that cost a bot most",
        "replay": "list, tell or verify the games of a log",
        "export": "write the decisions of logs, to train an agent on",
        "bots": "list the house bots",
    },
    "If you organise a contest": {
        "run": "play a tournament or a sweep",
        "resume": "finish or extend a run, a duel, a tuning or your own game",
        "league": "take in entries, play what is missing, and write the leaderboard",
        "standings": "add up the logs of runs",
        "report": "write the results of runs as one web page",
    },
    "If you are learning the game": {
        "play": "sit at the table yourself, in the terminal or a browser",
        "advise": "rank the throws or the plays of a position",
        "score": "count a hand",
    },
}
_COMMANDS = {name: summary for group in _GROUPS.values() for name, summary in group.items()}

_PLAY_BLOCKS = "run", "duel", "rate", "tune"
_NO_BLOCKS = {"-h", "--help", "--logs", "--cluster"}


class _MainParser(ArgumentParser):
    def format_help(self) -> str:
        """Return the help, which fits a screen of 24 lines together with the next prompt."""
        lines = [self.format_usage().strip()]
        for readers, group in _GROUPS.items():
            lines += [f"{readers}:", *(f"  {name:11}{summary}" for name, summary in group.items())]
        lines.append("Try `arena duel expert greedy`. `arena COMMAND -h` has flags and an example.")
        return "\n".join(lines) + "\n"


def build_parser(argv: Sequence[str]) -> ArgumentParser:
    """Build the parser. Only the command that `argv` names is loaded, and given its flags."""
    parser = _MainParser(prog="arena", usage="arena [-h] [--version] COMMAND ...")
    parser.add_argument("--version", action="store_true")
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", prog="arena", parser_class=ArgumentParser
    )
    named = next((word for word in argv if word in _COMMANDS), None)
    for name, summary in _COMMANDS.items():
        # An abbreviated flag would stop working as soon as a later release added a similar one.
        flags = commands.add_parser(
            name,
            description=summary,
            allow_abbrev=False,
            formatter_class=RawDescriptionHelpFormatter,
        )
        if name == named:
            command = import_module(f"arena.cli.{name}")
            command.add_flags(flags)
            flags.epilog = f"example:\n{indent(command.EXAMPLE, '  ')}"
    return parser


def _print_version() -> None:
    """Print the version, and whether the engine and the champion are compiled."""
    from importlib.metadata import version

    from referee.fast import COMPILED, HOW_TO_COMPILE

    print(f"cribbage-arena {version('cribbage-arena')} {'compiled' if COMPILED else 'plain'}")
    if HOW_TO_COMPILE:
        print(f"arena: the engine is not compiled. To mend that, {HOW_TO_COMPILE}", file=sys.stderr)


@contextlib.contextmanager
def _loading() -> Iterator[None]:
    """Keep the garbage collector off what is loaded here, which lasts as long as the process."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _dispatch(argv: Sequence[str], owns_process: bool) -> int:
    if owns_process:
        tune_threads()
        if argv and argv[0] in _PLAY_BLOCKS and _NO_BLOCKS.isdisjoint(argv):
            from arena.worker_process import start_early

            start_early()
    with _loading() if owns_process else contextlib.nullcontext():
        parser = build_parser(argv)
    args = parser.parse_args(argv)
    if args.version:
        _print_version()
        return 0
    if not args.command:
        parser.print_help()
        return BadInput.status
    # A listing may stop when its reader does. Any other command owes its exit status.
    listing = args.command == "export" or (args.command == "replay" and not args.verify)
    with contextlib.redirect_stdout(sys.stdout if listing else PipeSafeStream(sys.stdout)):
        status: int = import_module(f"arena.cli.{args.command}").main(args)
        sys.stdout.flush()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    open_closed_streams()
    escape_missing_characters()
    with contextlib.redirect_stderr(PipeSafeStream(sys.stderr)):
        return _main(argv)


def _main(argv: Sequence[str] | None) -> int:
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _dispatch(sys.argv[1:] if argv is None else argv, owns_process=argv is None)
    except BaseException as raised:
        error = first_cause(raised)
        if isinstance(error, KeyboardInterrupt):
            print("\narena: interrupted", file=sys.stderr)
            return INTERRUPTED
        if isinstance(error, BrokenPipeError):  # as into `head`
            silence(sys.stdout)
            return 0
        if not isinstance(error, ArenaError | OSError | UnicodeError):
            raise
        print("arena:", "\n".join(map(printable, describe(error).split("\n"))), file=sys.stderr)
        return error.status if isinstance(error, ArenaError) else BadInput.status
    finally:
        signal.signal(signal.SIGTERM, usual)
        if argv is None:
            gc.freeze()  # or Python would search all that is left for garbage as it exits
