"""The house bots, by name. Each is imported only when it plays."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bots.kit import Bot

HOUSE = {
    "random": "plays any legal move",
    "greedy": "keeps the best hand and pegs what it can at once: the fixed yardstick",
    "expert": "also values its throw, and weighs the next seat's reply",
    "champion": "plays to win the game, from self-play: the judge behind review and advise",
}

_REVISIONS = {"champion": 4}  # of the bots whose moves have changed since the first release


def house_version(name: str) -> str:
    return f"{name}-{_REVISIONS.get(name, 1)}"


def house_bot(name: str) -> "Bot":
    name = name.strip().lower()
    if name not in HOUSE:
        raise ValueError(f"{name!r} is not a house bot: they are {', '.join(HOUSE)}")
    module = import_module("bots.champion" if name == "champion" else f"bots.house.{name}")
    bot: Bot = getattr(module, name.title())()
    return bot
