"""The entry point: parse, call one command, and turn errors into a message and a status."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from arena._arguments import build_parser
from arena._errors import INTERRUPTED, ArenaError, BadInput, describe, first_cause
from referee._text import printable


def _dispatch(argv: Sequence[str] | None) -> int:
    parser = build_parser()
    args = parser.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"cribbage-arena {version('cribbage-arena')}")
        return 0
    if not args.command:
        parser.print_help()
        return BadInput.status
    if os.name != "posix" and args.command in ("run", "duel", "resume", "check", "play"):
        raise ArenaError("running bots takes Linux or macOS; on Windows, use WSL")
    status: int = import_module(f"arena._commands.{args.command}").main(args)
    sys.stdout.flush()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _dispatch(argv)
    except BaseException as raised:
        error = first_cause(raised)
        if isinstance(error, KeyboardInterrupt):
            print("\narena: interrupted", file=sys.stderr)
            return INTERRUPTED
        if isinstance(error, BrokenPipeError):  # as into `head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        if not isinstance(error, ArenaError | OSError | UnicodeError):
            raise
        print("arena:", "\n".join(map(printable, describe(error).split("\n"))), file=sys.stderr)
        return error.status if isinstance(error, ArenaError) else BadInput.status
    finally:
        signal.signal(signal.SIGTERM, usual)
