"""`arena league`"""

import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path

from arena.cli.flags import add_playing, number
from arena.cli.playing import tell_of_stop
from arena.config import read_league_config
from arena.errors import INTERRUPTED, ArenaError, BadInput, first_cause
from arena.league import Change, LeagueFolder, LeagueStandings, Upkeep
from arena.tournament import Run, play_run
from arena.ui.terminal import Progress, command, print_json, print_league, repeat_warnings, warn
from arena.ui.web import serving, write_site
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


def _tell(change: Change) -> None:
    print(printable(f"{change.bot} {change.words}."), file=sys.stderr)


def _publish(upkeep: Upkeep) -> LeagueStandings:
    league, standings = upkeep.league, upkeep.standings()
    write_site(upkeep.view(standings), league.site, league.scratch / "site")
    return standings


def _watch(upkeep: Upkeep, quiet: bool) -> None:
    league, complaint = upkeep.league, ""

    def reread() -> None:
        nonlocal complaint
        try:
            league.use(read_league_config(league.config.path))
            complaint = ""
        except BadInput as error:
            if complaint != (complaint := str(error)):
                warn(f"{complaint.splitlines()[0]}. The last sound config stays in use")

    print("Watching for entries. Ctrl-C stops it, and loses nothing.", file=sys.stderr)
    for _ in chain([None], upkeep.watch(reread)):
        standings = _publish(upkeep)
        if not quiet:
            print_league(standings, league.site)
            sys.stdout.flush()


def _update(upkeep: Upkeep, args: Namespace) -> int:
    stopped, standings = None, None
    try:
        upkeep.intake.look(retry=args.retry)
        if args.watch:
            _watch(upkeep, quiet=args.json)
        upkeep.play_missing(upkeep.league.config.games)
        standings = _publish(upkeep)
    except BaseException as raised:
        stopped = first_cause(raised)
        if not isinstance(stopped, KeyboardInterrupt | ArenaError | OSError):
            raise
        if isinstance(stopped, BadInput):
            raise
    standings = standings or upkeep.standings()
    if args.json:
        print_json(standings)
    elif not args.watch:
        print_league(standings, None if stopped else upkeep.league.site)
    repeat_warnings(standings.warnings, shown=not args.json)
    if not (stopped or upkeep.halts):
        return 0
    again = command("league", args.config, "--out", args.out, *["--watch"] * args.watch)
    halts = list(upkeep.halts.values())[:5]
    return tell_of_stop(stopped, halts, "The games so far are safe.", again)


def main(args: Namespace) -> int:
    def play(run: Run, enough: Callable[[], bool]) -> BaseException | None:
        with Progress(run) as progress:
            return play_run(run, args.jobs, args.cluster, progress.playing, enough)

    config = read_league_config(args.config)
    with ExitStack() as stack:
        if args.serve is not None:
            address = stack.enter_context(serving(args.out / "site", args.serve))
            print(f"Serving {address}", file=sys.stderr, flush=True)
        with closing(LeagueFolder(args.out, config)) as league:
            status = _update(Upkeep(league, play, _tell), args)
        if args.serve is not None and not args.watch and status != INTERRUPTED:
            sys.stdout.flush()
            print("Ctrl-C stops the server.", file=sys.stderr)
            threading.Event().wait()
    return status
