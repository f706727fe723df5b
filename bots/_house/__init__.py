"""The house bots, by name. Each is imported only when it plays."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bots._bot import Bot

HOUSE = {
    "random": "plays any legal move",
    "greedy": "keeps the best hand and pegs what it can at once: the fixed yardstick",
    "expert": "also values its throw, and weighs the next seat's reply",
    "champion": "plays to win the game, from self-play: the judge behind review and advise",
}
_MODULES = {
    "random": "bots._house.chancer",
    "greedy": "bots._house.greedy",
    "expert": "bots._house.expert",
    "champion": "bots.champion",
}


def house_bot(name: str) -> "Bot":
    if name not in HOUSE:
        raise ValueError(f"{name!r} is not a house bot: they are {', '.join(HOUSE)}")
    bot: Bot = getattr(import_module(_MODULES[name]), name.title())()
    return bot
