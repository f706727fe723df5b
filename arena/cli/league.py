"""`arena league` takes in entries, plays what is missing, and writes the leaderboard."""

import socket
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from arena.cli.flags import add_playing, number
from arena.cli.loop import run_until_signal
from arena.cli.playing import report_stop
from arena.config.league import LeagueConfig, read_league_config
from arena.errors import ArenaError, BadInput
from arena.league.core.news import in_words
from arena.league.folder import LeagueFolder, is_league
from arena.league.leaderboard import Leaderboard, LeagueStandings
from arena.league.links import issue_secrets
from arena.league.order_handler import person_named
from arena.league.orders import Admit, Order, Rename, Retry, Withdraw, send_order
from arena.league.preview import preview
from arena.league.runner import LeagueRunner
from arena.store.folder import FolderInUse
from arena.ui.spreadsheet import csv_text, with_columns
from arena.ui.terminal.league import LeagueNews, deadline_sentence, print_league
from arena.ui.terminal.printing import print_for_spreadsheet, print_json, repeat_warnings, say, warn
from arena.ui.terminal.progress import ProgressDisplay
from arena.ui.web.contest import league_app, link_to
from arena.ui.web.serving import LOOPBACK, address_of, listen, serve
from arena.ui.web.site import publish
from arena.ui.wording.results import command
from referee.formats.text import printable
from referee.processes.system import usable_cores

EXAMPLE = "arena league configs/league.yaml --out runs/league --watch --serve 8000"
_USUAL_PORT = 8000


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, metavar="CONFIG")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the league's folder"
    )
    parser.add_argument("--watch", action="store_true", help="keep looking for entries")
    parser.add_argument(
        "--serve", type=number(0, 65535), metavar="PORT", help="serve the site, and take uploads"
    )
    parser.add_argument(
        "--host", default=LOOPBACK, metavar="ADDRESS", help=f"to listen on; default: {LOOPBACK}"
    )
    parser.add_argument("--links", action="store_true", help="print each entrant's link, and end")
    renew = "replace this entrant's link, print the new one, and end"
    parser.add_argument("--new-link", action="append", default=[], metavar="NAME", help=renew)
    parser.add_argument("--retry", action="store_true", help="check broken entries again")
    late = "let this entrant's last late submission count; or NAME@COMMIT, a commit of its own"
    parser.add_argument("--admit", action="append", default=[], metavar="NAME", help=late)
    gone = "retire an entrant that the config no longer has"
    parser.add_argument("--withdraw", action="append", default=[], metavar="NAME", help=gone)
    renamed = "keep a person's link and work when the list gives them a new name"
    parser.add_argument(
        "--rename", action="append", default=[], nargs=2, metavar=("OLD", "NEW"), help=renamed
    )
    add_playing(parser)


def _print_links(config: LeagueConfig, args: Namespace) -> None:
    listed = config.entrants
    if not listed.people:
        raise BadInput(f"{config.path} lists no `entrants`, so there is nobody to give a link to")
    if not is_league(args.out):
        LeagueFolder(args.out, config).close()
    league, people, notices, forecast = preview(config, args.out, args.jobs or usable_cores())
    renewed = [person_named(league, people, name) for name in args.new_link]
    address = config.url or address_of(args.host, args.serve or _USUAL_PORT)
    if not config.url:
        warn(f"the config has no `url`, so these links are for {address}")
    _print_deadline(config, forecast)
    for notice in notices:
        warn(notice)
    secrets = issue_secrets(args.out, people, renewed)
    rows = []
    for person, row, secret in zip(people, listed.people, secrets, strict=True):
        others = {key: cell for key, cell in row.columns.items() if key != listed.name_heading}
        if args.links or person in renewed:
            rows.append(with_columns({"name": row.name, "link": link_to(address, secret)}, others))
    print_for_spreadsheet(csv_text(rows, listed.style))


def _print_deadline(config: LeagueConfig, forecast: str | None) -> None:
    if config.deadline:
        print(deadline_sentence(config.deadline), file=sys.stderr)
    for extension in config.extensions:
        words = f"{extension.name} has an extension until {in_words(extension.until)}."
        print(printable(words), file=sys.stderr)
    if forecast:
        print(forecast, file=sys.stderr)


def _conclude(
    runner: LeagueRunner,
    standings: LeagueStandings,
    news: LeagueNews,
    args: Namespace,
    stopped: BaseException | None = None,
) -> int:
    if args.json:
        print_json(standings)
    elif not args.watch:
        print_league(standings, None if stopped else runner.folder.site)
    repeat_warnings(standings.warnings, shown=not args.json)
    news.print_notices(standings)
    halts = [each.reason for each in runner.league.blocked_matches.values()]
    if not (stopped or halts or any(entry.host_fault for entry in standings.entries)):
        return 0
    flags = ["--watch"] if args.watch else []
    if args.serve is not None:
        flags += ["--serve", args.serve]
    if args.host != LOOPBACK:
        flags += ["--host", args.host]
    again = command("league", args.config, "--out", args.out, *flags)
    return report_stop(stopped, halts[:5], "The games so far are safe.", again)


def _run(
    folder: LeagueFolder, orders: list[Order], listener: socket.socket | None, args: Namespace
) -> int:
    progress = ProgressDisplay()
    news = LeagueNews(progress, folder.site, watching=args.watch, quiet=args.json)
    runner = LeagueRunner(folder, publish, news.on_event, args.watch, args.jobs, args.cluster)
    server = partial(serve, league_app(runner, args.host), listener) if listener else None
    statuses: list[int] = []

    def done(standings: LeagueStandings) -> None:
        shown.close()
        statuses.append(_conclude(runner, standings, news, args))
        if listener:
            sys.stdout.flush()
            print("Ctrl-C stops the server.", file=sys.stderr)

    try:
        with ExitStack() as shown:
            shown.enter_context(progress)
            run_until_signal(partial(runner.run, orders, server, done))
    except (KeyboardInterrupt, ArenaError, OSError) as error:
        if statuses or isinstance(error, BadInput):
            raise
        return _conclude(runner, Leaderboard(runner.status()).standings(), news, args, error)
    return statuses[0]


def main(args: Namespace) -> int:
    config = read_league_config(args.config)
    if (args.links or args.new_link) and (args.rename or args.admit or args.withdraw):
        raise BadInput("--links and --new-link change nothing else, so give the other flags first")
    if args.links or args.new_link:
        _print_links(config, args)
        return 0
    orders: list[Order] = [Rename(*names) for names in args.rename]
    orders += [*map(Withdraw, args.withdraw), *map(Admit, args.admit)]
    orders += [Retry()] if args.retry else []
    try:
        folder = LeagueFolder(args.out, config)
    except FolderInUse:
        if not (orders and is_league(args.out)):
            raise
        for order in orders:
            say(send_order(args.out, order))
        return 0
    with closing(folder):
        listener = None if args.serve is None else listen(args.host, args.serve)
        args.watch |= bool(listener and config.entrants.people)  # or uploads would never be played
        if listener:
            print(f"Serving {address_of(args.host, listener.getsockname()[1])}", file=sys.stderr)
        if config.deadline:
            jobs = args.jobs or usable_cores()
            _print_deadline(config, preview(config, args.out, jobs).forecast)
        if args.watch:
            print("Watching for entries. Ctrl-C stops it, and loses nothing.", file=sys.stderr)
        return _run(folder, orders, listener, args)
