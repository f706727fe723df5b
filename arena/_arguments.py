"""The `arena` command's subcommands and flags."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena._config.values import whole_number

LANGUAGES = ("python", "c", "javascript", "go", "rust", "java")
_BOT = "a house name, a folder or a quoted command"


def _number(text: str, least: int = 1, most: int = 10**9) -> int:
    try:
        return whole_number(text, least, most)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _margin(text: str) -> float:
    try:
        if 0.05 <= (margin := float(text.removesuffix("%"))) < 50:
            return margin
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("must be in points of win rate, from 0.05 to under 50")


def _scores(text: str) -> tuple[int, int]:
    if text.count(",") != 1:
        raise argparse.ArgumentTypeError("must be two scores with a comma between, such as 98,105")
    mine, theirs = (_number(part, 0, 120) for part in text.split(","))
    return mine, theirs


def _json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON")


def _new_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder under runs/")
    parser.add_argument("--seed", metavar="S", help="fixes every card; default: drawn and recorded")


def _playing(parser: argparse.ArgumentParser) -> None:
    jobs = partial(_number, most=256)
    parser.add_argument("--jobs", type=jobs, metavar="N", help="default: one for each core")
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="play on this Dask scheduler's workers"
    )
    _json(parser)


def _measuring(command: Callable[[str, str], argparse.ArgumentParser]) -> None:
    sub = command("run", "play a tournament from a config")
    sub.add_argument("config", type=Path, metavar="CONFIG")
    sub.add_argument("--bot", action="append", default=[], help=f"add an entrant: {_BOT}")
    sub.add_argument("--games", type=_number, metavar="N", help="in each match")
    _new_run(sub)
    sub.add_argument("--wire", action="store_true", help="keep each process's transcript")
    _playing(sub)

    sub = command("duel", "play until it is clear whether NEW is stronger than OLD")
    sub.add_argument("new", metavar="NEW", help=_BOT)
    sub.add_argument("old", metavar="OLD", help="likewise")
    margin = "the gain worth finding, in points of win rate; default: 2"
    sub.add_argument("--margin", type=_margin, default=2.0, help=margin)
    sub.add_argument(
        "--max-games", type=_number, default=200_000, metavar="N", help="default: 200,000"
    )
    _new_run(sub)
    _playing(sub)

    sub = command("resume", "finish or extend a run or a duel")
    sub.add_argument("folder", type=Path, metavar="DIR")
    sub.add_argument("--games", type=_number, metavar="N", help="the new total for each match")
    _playing(sub)

    sub = command("standings", "add up the logs of runs")
    sub.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG")
    form = sub.add_mutually_exclusive_group()
    _json(form)
    form.add_argument("--csv", action="store_true", help="print a table for spreadsheets")

    sub = command("report", "write a run's results as one web page")
    sub.add_argument("path", type=Path, metavar="DIR")
    sub.add_argument("--out", type=Path, metavar="FILE", help="default: DIR/report.html")


def _writing(command: Callable[[str, str], argparse.ArgumentParser]) -> None:
    sub = command("new", "start a bot in a new folder")
    sub.add_argument("name", type=Path, metavar="NAME")
    sub.add_argument("--lang", type=str.lower, choices=LANGUAGES, default="python")

    sub = command("check", "test that a bot speaks the protocol")
    sub.add_argument("bot", metavar="BOT", help=_BOT)

    command("bots", "list the house bots")


def _studying(command: Callable[[str, str], argparse.ArgumentParser]) -> None:
    sub = command("replay", "list, tell or verify the games of a log")
    sub.add_argument("log", type=Path, metavar="LOG")
    sub.add_argument(
        "--game", type=partial(_number, most=10**15), metavar="N", help="tell this game"
    )
    sub.add_argument("--deal", type=_number, metavar="N", help="only this deal of it")
    how = sub.add_mutually_exclusive_group()
    how.add_argument("--step", action="store_true", help="wait for Enter after each move")
    how.add_argument("--verify", action="store_true", help="referee every game again")
    seat = partial(_number, least=0, most=3)
    how.add_argument("--requests", type=seat, metavar="SEAT", help="print what that seat was sent")
    how.add_argument("--html", type=Path, metavar="FILE", help="write the game as a web page")

    sub = command("review", "find the decisions that cost a bot most")
    sub.add_argument("log", type=Path, metavar="LOG")
    sub.add_argument("--bot", metavar="NAME", help="only this bot")
    sub.add_argument(
        "--game", type=partial(_number, most=10**15), metavar="N", help="only this game"
    )
    sub.add_argument("--sample", type=_number, default=200, metavar="N", help="games; default: 200")
    _json(sub)

    sub = command("play", "sit at the table yourself")
    others = "one, two or three, clockwise from you; default: champion"
    sub.add_argument("bots", nargs="*", default=["champion"], metavar="BOT", help=others)
    target = partial(_number, most=1000)
    sub.add_argument("--target", type=target, default=121, metavar="N", help="default: 121")
    _new_run(sub)

    sub = command("advise", "rank the throws from six cards")
    sub.add_argument("cards", nargs="+", metavar="CARD", help="such as 2C 5H 9D TD JS KH")
    role = sub.add_mutually_exclusive_group(required=True)
    role.add_argument("--dealer", action="store_true", help="the crib is yours")
    role.add_argument("--pone", action="store_true", help="the crib is theirs")
    sub.add_argument("--scores", type=_scores, default=(0, 0), metavar="MINE,THEIRS")
    _json(sub)

    sub = command("score", "count a hand")
    sub.add_argument("cards", nargs="+", metavar="CARD", help="four cards, then the starter")
    sub.add_argument("--crib", action="store_true", help="count it as a crib")
    _json(sub)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arena",
        description="Write cribbage bots, and measure them.",
        epilog="Try `arena duel expert greedy`, `arena new mybot` or `arena play`.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        # An abbreviated flag would stop working as soon as a later release added a similar one.
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    for add in (_measuring, _writing, _studying):
        add(command)
    return parser
