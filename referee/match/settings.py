"""Who plays a match, and under what settings, as plain data."""

from typing import Literal

from msgspec import Struct

from referee.cribbage import Rules

PYTHON = "{python}"  # in a command, it stands for the arena's own interpreter


class Entrant(Struct, frozen=True, omit_defaults=True):
    name: str
    run: list[str]
    dir: str  # absolute
    build: list[str] = []
    env: dict[str, str] = {}
    memory: int | None = None  # bytes
    kind: Literal["command", "house", "folder"] = "command"  # a folder holds this bot alone


class Sandbox(Struct, frozen=True):
    hidden: list[str] = []  # paths to cover, if they lie inside something that a bot is shown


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
