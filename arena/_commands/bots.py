"""`arena bots`"""

from argparse import Namespace

from arena._display.terminal import say
from bots._house import HOUSE


def main(args: Namespace) -> int:
    for name, about in HOUSE.items():
        say(about, f"{name:10}")
    return 0
