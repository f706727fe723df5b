"""`arena bots` lists the house bots."""

from argparse import ArgumentParser, Namespace

from arena.ui.terminal.printing import say
from bots.house import HOUSE

EXAMPLE = "arena bots"


def add_flags(parser: ArgumentParser) -> None:
    """Leave the parser as it is, since this command has no flags."""


def main(args: Namespace) -> int:
    for name, about in HOUSE.items():
        say(about, f"{name:10}")
    return 0
