"""Who plays a match, and under what settings, as plain data."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from referee.cribbage import Rules

PYTHON = "{python}"  # in a command, it stands for the arena's own interpreter


class Origin(Struct, frozen=True):
    """Where the files of a bot that plays from a kept copy came from."""

    place: str  # a repository, a folder in a work tree, or a file
    path: str  # within the repository
    in_work_tree: bool
    run: list[str]  # if the config gave it
    commit: str | None
    version: str
    notes: list[str]  # on what it lacks


class BotSpec(Struct, frozen=True):
    """How to build and start a bot."""

    name: str
    run: list[str]
    dir: str  # absolute
    build: list[str] = []
    env: dict[str, str] = {}
    memory: int | None = None  # bytes
    kind: Literal["command", "house", "folder"] = "command"  # a folder holds this bot alone
    partner: "BotSpec | None" = None  # another bot, which sits opposite this one
    version: str | None = None  # given only for a copy that is built, checked and will not change
    origin: Origin | None = None

    @property
    def members(self) -> "list[BotSpec]":
        """The one bot, or the two of a pair, under one name."""
        if not self.partner:
            return [self]
        return [replace(self, partner=None), replace(self.partner, name=self.name)]

    def at_seat(self, seat: int) -> "BotSpec":
        return self.members[-1 if seat >= 2 else 0]

    def with_each(self, change: "Callable[[BotSpec], BotSpec]") -> "BotSpec":
        """With the same change made to the bot and to any partner."""
        return replace(change(self), partner=self.partner and change(self.partner))


class Sandbox(Struct, frozen=True):
    hidden: list[str] = []  # paths to cover, if they lie inside something that a bot is shown
    stores: list[str] = []  # likewise, and a bot is shown nothing in them but its own folder


class MatchSettings(Struct, frozen=True):
    rules: Rules = Rules()
    move_time: float = 2.0
    start_time: float = 30.0
    max_faults: int = 10
    tables: int = 256
    sandbox: Sandbox | None = None

    @property
    def move_ms(self) -> int:
        return round(self.move_time * 1000)
