"""`arena replay` lists, tells or verifies the games of a log."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.analysis.verifying import verify
from arena.cli.flags import add_game, number
from arena.errors import ArenaError, BadInput
from arena.narration.narrator import Moment
from arena.narration.words import ending, short_names
from arena.results import logs_at
from arena.store.logfile import LogFile, open_log
from arena.ui.terminal.printing import warn
from arena.ui.terminal.progress import logged_size, progress_bar
from arena.ui.terminal.transcript import Transcript
from arena.ui.wording.results import command
from referee.cribbage.rules import Rules
from referee.formats.log import GameRecord, LogError, read_deals
from referee.formats.protocol import batch_lines, hello
from referee.formats.text import plural, printable
from referee.match.replay import Mismatch, Replay
from referee.match.settings import MatchSettings

EXAMPLE = "arena replay runs/duel --game 1 --html game.html"
_MOST_MISMATCHES = 20


def _list(log: LogFile) -> None:
    print(f"{'Game':>7} {'Round':>7}  Result")
    first = None
    bots = log.header.bots
    names = dict(zip(bots, short_names(bots, 20), strict=True))
    for record in log.games():
        first = first or record.game
        seats = range(record.winner, len(record.seats), len(bots))
        where = f"seats {seats[0]} and {seats[1]}" if len(seats) > 1 else f"seat {seats[0]}"
        winner = f"{names[record.seats[record.winner]]} ({where})"
        how = ending(log.header.rules, record.scores, record.winner, record.fault)
        mark = ", with a move taken back" if record.taken_back else ""
        print(f"{record.game:7} {record.round:7}  {winner} {how}{mark}")
    if log.torn:
        warn(f"{log.path}, line {log.torn}: left out, because it is half written")
    if first:
        print(f"\nTell one:\n  {command('replay', log.path, '--game', first)}")


def _verify(logs: list[LogFile], only: int | None) -> bool:
    games = [0] * len(logs)
    wrong = [0] * len(logs)
    with progress_bar("Verifying", logged_size(logs)) as advance:
        for checked in verify(logs, only):
            games[checked.log] += checked.games
            advance(checked.size)
            for line_number, problem in checked.problems:
                error = logs[checked.log].error(problem, line_number)
                if not isinstance(problem, Mismatch):
                    raise error
                wrong[checked.log] += 1
                if wrong[checked.log] <= _MOST_MISMATCHES:
                    warn(str(error))
    for log, count, bad in zip(logs, games, wrong, strict=True):
        if log.torn:
            warn(f"{log.path}, line {log.torn}: it is half written; `arena resume` mends a run")
        verdict = f"{bad:,} wrong" if bad else "all by the rules"
        print(f"{printable(str(log.path))}: {plural(count, 'game')} verified, {verdict}")
    return not (any(wrong) or any(log.torn for log in logs))


def _requests(log: LogFile, record: GameRecord, seat: int, deal: int | None) -> None:
    rules = log.header.rules
    print(hello(rules, log.header.move_ms or MatchSettings().move_ms))
    for view, request, _ in Replay(rules, record).decisions():
        if view.seat == seat and deal in (None, view.deal):
            print(*batch_lines([request]))


def _check_choice(rules: Rules, record: GameRecord, deal: int | None, seat: int | None) -> None:
    if seat is not None and seat >= rules.players:
        raise BadInput(f"there is no seat {seat}: this game has seats 0 to {rules.players - 1}")
    if deal and deal > (last := len(read_deals(record))):
        raise BadInput(f"game {record.game} has no deal {deal}; it ends in deal {last}")


def _narrate(transcript: Transcript, deal: int | None, pause: bool) -> None:
    steps = transcript.steps
    print(transcript.opening() + ("\nPress Enter for each move, or q to stop." if pause else ""))
    for step in steps:
        if deal in (None, step.deal):
            print(*transcript.lines(step), sep="\n", flush=pause)
            if pause and step.kind not in (Moment.RESET, Moment.END):
                answer = sys.stdin.readline()
                if answer.strip().lower() == "q":
                    return
                pause = bool(answer)
                if answer and sys.stdin.isatty() and sys.stdout.isatty():
                    print("\x1b[A\x1b[K", end="")  # take back the echoed line


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG")
    add_game(parser, "tell this game")
    parser.add_argument(
        "--deal", type=number(), metavar="N", help="only this deal of it; a page opens there"
    )
    parser.add_argument("--seat", type=number(0, 3), metavar="N", help="only what this seat saw")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--step", action="store_true", help="wait for Enter after each move")
    how.add_argument("--verify", action="store_true", help="referee every game again")
    how.add_argument(
        "--requests", type=number(0, 3), metavar="SEAT", help="print what that seat was sent"
    )
    how.add_argument("--html", type=Path, metavar="FILE", help="write the game as a web page")


def main(args: Namespace) -> int:
    if args.verify:
        return int(not _verify(logs_at([args.log])[0], args.game))
    log = open_log(args.log)
    if args.game is None:
        if args.step or args.html or args.deal or (args.requests, args.seat) != (None, None):
            raise BadInput("say which game, with --game N")
        _list(log)
        return 0
    record = log.game(args.game)
    rules = log.header.rules
    try:
        _check_choice(
            rules, record, args.deal, args.seat if args.requests is None else args.requests
        )
        if args.requests is not None:
            _requests(log, record, args.requests, args.deal)
        elif args.html:
            from arena.ui.web.games import Opening, write_game

            Replay(rules, record).run()
            write_game(args.html, log, record, Opening(args.deal or 1), args.seat)
            print(f"Wrote {printable(str(args.html))}")
        else:
            _narrate(Transcript(rules, record, args.seat), args.deal, args.step)
    except Mismatch as error:
        raise ArenaError(str(log.error(error))) from None
    except LogError as error:
        raise log.error(error) from None
    return 0
