"""`arena play` seats a person at the table, in the terminal or a browser."""

import os
import socket
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import Thread

import trio

from arena.cli.flags import add_new_run, add_sandbox, number
from arena.cli.loop import run_until_signal
from arena.config.config import Overrides
from arena.config.inplace import from_arguments
from arena.entries.cached_copies import resolve
from arena.errors import ArenaError, BadInput
from arena.sitting.counting import counting_summary
from arena.sitting.drills import Drills
from arena.sitting.folder import SittingFolder
from arena.sitting.record import home_of
from arena.sitting.sitting import Sitting
from arena.ui.seat.drilling import drill_in_terminal
from arena.ui.seat.person import PlayerQuit, TerminalPlayer, print_debrief
from arena.ui.terminal.printing import warn
from arena.ui.wording.results import command
from referee.cribbage.rules import MAX_TARGET, Rules
from referee.processes.sandbox import lacking_sandbox

EXAMPLE = "arena play expert --web"
_USUAL_PORT = 8121  # the same each time, so that a tab which was left open finds the table again


def add_flags(parser: ArgumentParser) -> None:
    others = "one, two or three, clockwise from you; default: champion"
    parser.add_argument("bots", nargs="*", metavar="BOT", help=others)
    parser.add_argument("--web", nargs="?", const="", metavar="PORT", help="play in a browser")
    parser.add_argument(
        "--target", type=number(most=MAX_TARGET), default=121, metavar="N", help="default: 121"
    )
    parser.add_argument("--count", action="store_true", help="count your own hand and crib")
    parser.add_argument("--no-coach", action="store_true", help="hear nothing of costly moves")
    drill = "practise your past mistakes, in place of a game"
    parser.add_argument("--drill", action="store_true", help=drill)
    add_sandbox(parser)
    add_new_run(parser)


def _in_terminal(sitting: Sitting) -> int:
    folder = sitting.folder
    if folder.is_over_and_shown():
        raise BadInput(f"the game in {folder.path} is over. For another, choose another --out")
    try:
        record = trio.run(sitting.play, TerminalPlayer(sitting))
    except BaseException as error:
        if isinstance(error, PlayerQuit):
            print("You have left the table.")
        if sitting.can_take_back or folder.log.exists():
            print(f"\nGo on with the game:\n  {command('resume', folder.path)}")
        else:
            folder.abandon()
        if isinstance(error, PlayerQuit):
            return 0
        raise
    print()
    if counting := counting_summary(sitting.steps, sitting.game.claims):
        print(counting)
    print_debrief(sitting.debrief(record))
    print(f"See the game again:\n  {command('replay', folder.log, '--game', record.game)}")
    return 0


def _listen(port: int | None) -> socket.socket:
    from arena.ui.web.serving import LOOPBACK, listen

    if port is None:
        with suppress(BadInput):
            return listen(LOOPBACK, _USUAL_PORT)
    return listen(LOOPBACK, port or 0)


def _open_browser(address: str) -> None:
    """Open the page, unless the only browser would run in the terminal and take it over."""
    with suppress(webbrowser.Error):
        browser = webbrowser.get()
        if type(browser) is not webbrowser.GenericBrowser or "BROWSER" in os.environ:
            browser.open(address)


def _open_table(listener: socket.socket, on_leaving: str) -> None:
    from arena.ui.web.serving import LOOPBACK, address_of

    address = address_of(LOOPBACK, listener.getsockname()[1])
    print(f"The table is at {address}", flush=True)
    print(on_leaving, file=sys.stderr)
    Thread(target=_open_browser, args=[address], daemon=True).start()


def _in_browser(folder: SittingFolder, listener: socket.socket) -> int:
    from arena.ui.web.table.routes import serve_table

    folder.save()
    resume = command("resume", folder.path)
    _open_table(listener, f"Ctrl-C closes it, and loses nothing: `{resume}` goes on.")
    run_until_signal(partial(serve_table, folder, listener, warn))
    return 0


def _drill(out: Path | None, seed: str | None, listener: socket.socket | None) -> int:
    if out and out.is_file():
        raise BadInput(f"{out} is a file. With --drill, --out names a folder of your games")
    if not listener:
        drill_in_terminal(Drills(home_of(out), " ".join, seed))
        return 0
    from arena.ui.web.table.routes import serve_drills

    _open_table(listener, "Ctrl-C closes it, and loses nothing.")
    run_until_signal(partial(serve_drills, home_of(out), seed, listener))
    return 0


def resume_sitting(folder: SittingFolder, sandbox: bool | None) -> int:
    """Play a sitting that was left, where it was last played."""
    with closing(folder):
        folder.record.sandbox = folder.record.sandbox if sandbox is None else sandbox
        if folder.record.web:
            return _in_browser(folder, _listen(None))
        return _in_terminal(Sitting(folder))


def main(args: Namespace) -> int:
    names = args.bots
    port = None
    if args.web and not args.web.isdecimal():  # as in `arena play --web greedy`
        names = [args.web, *names]
    elif args.web and (port := int(args.web)) > 65535:
        raise BadInput(f"--web takes a port from 0 to 65535, not {port}")
    if args.drill:
        if names:
            raise BadInput("--drill plays no game, so it takes no bots")
        return _drill(args.out, args.seed, None if args.web is None else _listen(port))
    if len(names) > 3:
        raise BadInput(f"a table seats you and up to three bots, not {len(names)}")
    bots = from_arguments(names or ["champion"], ["you"], resolve)
    if advice := lacking_sandbox(bots, Overrides(sandbox=args.sandbox).settings_for(bots)):
        raise ArenaError(advice)
    listener = None if args.web is None else _listen(port)
    rules = Rules(1 + len(bots), args.target)
    with closing(SittingFolder.open(args.out, bots, rules, args.seed, bool(listener))) as folder:
        if args.sandbox is not None:
            folder.record.sandbox = args.sandbox
        folder.record.counts |= args.count
        folder.record.coach &= not args.no_coach
        return _in_browser(folder, listener) if listener else _in_terminal(Sitting(folder))
