"""The flags and arguments that several commands share."""

import argparse
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from arena.analysis.card_input import read_typed, with_suits
from arena.config.config import Overrides
from arena.config.values import MAX_JOBS, seconds, whole_number
from arena.errors import BadInput
from referee.cribbage.cards import Card, CardError
from referee.cribbage.rules import MAX_TARGET

BOT = "a house name, a folder, FOLDER@REVISION, a file, model:NAME or a quoted command"


def typed(parse: Callable[[str], object]) -> Callable[[str], object]:
    """Wrap a parser so that argparse shows its own words for what is wrong."""

    def read(text: str) -> object:
        try:
            return parse(text)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from None

    return read


def number(least: int = 1, most: int = 10**9) -> Callable[[str], object]:
    return typed(partial(whole_number, least=least, most=most))


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON")


def add_csv(parser: ArgumentParser) -> None:
    parser.add_argument("--csv", action="store_true", help="print only a rating's table, as CSV")


def add_game(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument("--game", type=number(most=10**15), metavar="N", help=purpose)


def add_new_run(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder under runs/")
    parser.add_argument("--seed", metavar="S", help="fixes every card; default: drawn and recorded")


def add_settings(parser: ArgumentParser, players: Sequence[int] = (2, 3, 4)) -> None:
    parser.add_argument("--players", type=int, choices=players, help="default: 2")
    parser.add_argument("--target", type=number(most=MAX_TARGET), metavar="N", help="default: 121")
    parser.add_argument("--move-time", type=typed(seconds), metavar="TIME", help="default: 2s")
    add_sandbox(parser)


def add_sandbox(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--sandbox",
        action=argparse.BooleanOptionalAction,
        help="for every bot, or for none; default: for archives and repositories",
    )


def overrides_of(args: Namespace) -> Overrides:
    return Overrides(args.players, args.target, args.move_time, args.sandbox)


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=number(most=MAX_JOBS), metavar="N", help="default: one for each core"
    )


def add_playing(parser: ArgumentParser) -> None:
    add_jobs(parser)
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="play on this Dask scheduler's workers"
    )
    add_json(parser)


def typed_cards(words: Sequence[str]) -> list[str]:
    try:
        return read_typed(" ".join(words))
    except CardError as error:
        raise BadInput(str(error)) from None


def given_cards(typed: Sequence[str], starter: int | None = None) -> dict[Card, str]:
    """Map each card to the text that shows it, which leaves out a suit that was made up."""
    try:
        return dict(zip(with_suits(typed, starter), typed, strict=True))
    except CardError as error:
        raise BadInput(str(error)) from None
