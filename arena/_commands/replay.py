"""`arena replay`"""

import sys
from argparse import Namespace

from arena._display.narration import Narrator
from arena._display.terminal import command, plural, warn
from arena._errors import ArenaError, BadInput
from arena._figures.story import ending, tell
from arena._logfile import LogFile, open_log, open_logs
from referee._log import GameRecord, LogError
from referee._protocol import batch, hello
from referee._replay import Mismatch, Replay
from referee._terms import Terms
from referee._text import excerpt, printable

_MOST_MISMATCHES = 20


def _list(log: LogFile) -> None:
    print(f"{'Game':>7} {'Round':>7}  Result")
    first = None
    for record in log.games():
        first = first or record.game
        winner = f"{excerpt(record.seats[record.winner], 20)} (seat {record.winner})"
        print(f"{record.game:7} {record.round:7}  {winner} {ending(log.header.rules, record)}")
    if log.torn:
        warn(f"{log.path}, line {log.torn}: left out, because it is half written")
    if first:
        print(f"\nTell one:\n  {command('replay', log.path, '--game', first)}")


def _verify(log: LogFile, only: int | None) -> bool:
    games = wrong = 0
    for record in [log.game(only)] if only else log.games():
        games += 1
        try:
            Replay(log.header.rules, record).run()
        except LogError as error:
            if not isinstance(error, Mismatch):
                raise log.error(error) from None
            wrong += 1
            if wrong <= _MOST_MISMATCHES:
                warn(str(log.error(error)))
    if log.torn:
        warn(f"{log.path}, line {log.torn}: it is half written; `arena resume` mends a run")
    verdict = f"{wrong:,} wrong" if wrong else "all by the rules"
    print(f"{printable(str(log.path))}: {plural(games, 'game')} verified, {verdict}")
    return not (wrong or log.torn)


def _requests(log: LogFile, record: GameRecord, seat: int, deal: int | None) -> None:
    rules = log.header.rules
    if seat >= rules.players:
        raise BadInput(f"there is no seat {seat}: this game has seats 0 to {rules.players - 1}")
    print(hello(rules, log.header.move_ms or Terms().move_ms))
    replay = Replay(rules, record)
    for _ in replay.decisions():
        if replay.game.turn == seat and deal in (None, replay.game.deal.number):
            print(batch([replay.table.request()]))


def _narrate(log: LogFile, record: GameRecord, deal: int | None, pause: bool) -> None:
    steps = tell(log.header.rules, record)
    if deal and deal > steps[-1].deal:
        raise BadInput(f"game {record.game} has no deal {deal}; it ends in deal {steps[-1].deal}")
    narrator = Narrator(log.header.rules, record)
    print(narrator.opening() + ("\nPress Enter for each move, or q to stop." if pause else ""))
    for step in steps:
        if deal in (None, step.deal):
            print(*narrator.tell(step), sep="\n", flush=pause)
            if pause and step.kind not in ("reset", "end"):
                answer = sys.stdin.readline()
                if answer.strip().lower() == "q":
                    return
                pause = bool(answer)
                if answer and sys.stdin.isatty() and sys.stdout.isatty():
                    print("\x1b[A\x1b[K", end="")  # take back the echoed line


def main(args: Namespace) -> int:
    if args.verify:
        return int(not all([_verify(log, args.game) for log in open_logs([args.log])[0]]))  # noqa: C419
    log = open_log(args.log)
    if args.game is None:
        if args.step or args.html or args.deal or args.requests is not None:
            raise BadInput("say which game, with --game N")
        _list(log)
        return 0
    record = log.game(args.game)
    try:
        if args.requests is not None:
            _requests(log, record, args.requests, args.deal)
        elif args.html:
            from arena._display.pages import write_game

            write_game(args.html, log.header.rules, record)
            print(f"Wrote {printable(str(args.html))}")
        else:
            _narrate(log, record, args.deal, args.step)
    except Mismatch as error:
        raise ArenaError(str(log.error(error))) from None
    except LogError as error:
        raise log.error(error) from None
    return 0
