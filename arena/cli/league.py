"""`arena league`"""

import sys
import threading
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from arena.cli.flags import add_playing, number
from arena.cli.loop import run_until_signal
from arena.cli.playing import tell_of_stop
from arena.config import read_league_config
from arena.errors import INTERRUPTED, ArenaError, BadInput
from arena.helper import call_in_process
from arena.league import (
    Change,
    ConfigRefused,
    LeagueEvent,
    LeagueFigures,
    LeagueFolder,
    LeagueRunner,
    Published,
    Stalled,
)
from arena.ui.terminal import (
    Progress,
    command,
    print_json,
    print_league,
    repeat_warnings,
    tell_the_organiser,
    warn,
)
from arena.ui.web import publish, serving
from referee.formats import printable


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, metavar="CONFIG")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the league's folder"
    )
    parser.add_argument("--watch", action="store_true", help="keep looking for entries")
    parser.add_argument(
        "--serve", type=number(0, 65535), metavar="PORT", help="serve the site on 127.0.0.1"
    )
    parser.add_argument("--retry", action="store_true", help="check broken entries again")
    add_playing(parser)


def _update(league: LeagueFolder, args: Namespace) -> int:
    def tell(event: LeagueEvent) -> None:
        if isinstance(event, Change):
            print(printable(f"{event.bot} {event.words}."), file=sys.stderr)
        elif isinstance(event, ConfigRefused):
            warn(f"{event.reason.splitlines()[0]}. The last sound config stays in use")
        elif isinstance(event, Stalled):
            warn(f"{event.reason}. This will be tried again")
        elif not isinstance(event, Published):
            progress.hear(event)
        elif args.watch:
            with progress.paused():
                if not args.json:
                    print_league(event.standings, league.site)
                tell_the_organiser(event.standings)

    runner = LeagueRunner(league, partial(call_in_process, publish), tell, args.jobs, args.cluster)
    stopped: BaseException | None = None
    if args.watch:
        print("Watching for entries. Ctrl-C stops it, and loses nothing.", file=sys.stderr)
    try:
        with Progress() as progress:
            standings = run_until_signal(partial(runner.run, args.watch, args.retry))
    except BadInput:
        raise
    except (KeyboardInterrupt, ArenaError, OSError) as error:
        stopped, standings = error, LeagueFigures(runner.snapshot()).standings()
    if args.json:
        print_json(standings)
    elif not args.watch:
        print_league(standings, None if stopped else league.site)
    repeat_warnings(standings.warnings, shown=not args.json)
    tell_the_organiser(standings)
    if not (stopped or runner.halts or any(entry.setback for entry in standings.entries)):
        return 0
    again = command("league", args.config, "--out", args.out, *["--watch"] * args.watch)
    halts = list(runner.halts.values())[:5]
    return tell_of_stop(stopped, halts, "The games so far are safe.", again)


def main(args: Namespace) -> int:
    config = read_league_config(args.config)
    with ExitStack() as stack:
        if args.serve is not None:
            address = stack.enter_context(serving(args.out / "site", args.serve))
            print(f"Serving {address}", file=sys.stderr, flush=True)
        with closing(LeagueFolder(args.out, config)) as league:
            status = _update(league, args)
        if args.serve is not None and not args.watch and status != INTERRUPTED:
            sys.stdout.flush()
            print("Ctrl-C stops the server.", file=sys.stderr)
            threading.Event().wait()
    return status
