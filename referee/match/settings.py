"""Who plays a match, and under what settings, as plain data."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from referee.cribbage.rules import Rules
from referee.match.models import ModelSpec

BotKind: TypeAlias = Literal["command", "house", "folder", "model"]  # a folder holds one bot alone
PYTHON = "{python}"  # in a command, it stands for the arena's own interpreter
_MEMORY = 1536 << 20  # these three are the sandbox's defaults
_PROCESSES = 256
_DISK = 512 << 20


class Origin(Struct, frozen=True):
    """Where the files of a copied bot came from."""

    place: str  # a repository, a folder in a work tree, or a file
    path: str  # within the repository
    in_work_tree: bool
    run: list[str]  # if the config gave it
    commit: str | None
    version: str
    notes: list[str]  # on what it lacks
    foreign: bool  # whether it is an archive or a repository, and so may be anybody's


class ResourceLimits(Struct, frozen=True, omit_defaults=True):
    """The limits on a bot and all that it starts. None leaves a limit at its default."""

    memory: int | None = None  # bytes
    processes: int | None = None  # and threads
    disk: int | None = None  # bytes

    def or_else(self, others: "ResourceLimits") -> "ResourceLimits":
        return ResourceLimits(
            memory=self.memory or others.memory,
            processes=self.processes or others.processes,
            disk=self.disk or others.disk,
        )

    def in_force(self, sandboxed: bool, building: bool = False) -> "ResourceLimits":
        """Return the limits that hold. A compiler may need more than its bot is allowed."""
        if not sandboxed:
            return ResourceLimits(None if building else self.memory)
        if building:
            memory = max(self.memory or 0, _MEMORY)
            return ResourceLimits(memory, max(self.processes or 0, _PROCESSES), self.disk or _DISK)
        return self.or_else(ResourceLimits(_MEMORY, _PROCESSES, _DISK))


class BotSpec(Struct, frozen=True):
    """How to build and start a bot."""

    name: str
    run: list[str]
    dir: str  # absolute
    build: list[str] = []
    env: dict[str, str] = {}
    limits: ResourceLimits = ResourceLimits()
    kind: BotKind = "command"
    partner: "BotSpec | None" = None  # another bot, which sits opposite this one
    version: str | None = None  # given only for a copy that is built, checked and will not change
    origin: Origin | None = None
    move_time: float | None = None  # that its `bot.yaml` asks for
    seed_name: str | None = None  # from which its cards are drawn, if not from `name`
    shares_dir: bool = False  # whether all that it was given there is what its commands name
    model: ModelSpec | None = None

    @property
    def has_files(self) -> bool:
        """Return whether it runs from files of its own, and not from the arena's."""
        return self.kind not in ("house", "model")

    @property
    def variables_in_name(self) -> dict[str, str]:
        """Return the variables that its name spells out, as that of a sweep's candidate does."""
        words = f"{self.name} "
        return {name: value for name, value in self.env.items() if f" {name}={value} " in words}

    @property
    def name_for_cards(self) -> str:
        return self.seed_name or self.name

    @property
    def members(self) -> "list[BotSpec]":
        """Return the one bot, or the two of a pair, under one name."""
        if not self.partner:
            return [self]
        return [replace(self, partner=None), replace(self.partner, name=self.name)]

    def at_seat(self, seat: int) -> "BotSpec":
        return self.members[-1 if seat >= 2 else 0]

    def with_each(self, change: "Callable[[BotSpec], BotSpec]") -> "BotSpec":
        """Return this spec with the same change made to the bot and to any partner."""
        return replace(change(self), partner=self.partner and change(self.partner))


class Sandbox(Struct, frozen=True):
    hidden: list[str] = []  # paths to cover, if they lie inside something that a bot is shown
    stores: list[str] = []  # likewise, and a bot is shown nothing in them but its own folder
    for_all: bool = True  # or else only for foreign bots


class MatchSettings(Struct, frozen=True):
    rules: Rules = Rules()
    move_time: float = 2.0
    start_time: float = 30.0
    max_faults: int = 10
    tables: int = 256
    sandbox: Sandbox | None = Sandbox(for_all=False)
    in_league: bool = False  # where a pause is a fault, and comments are kept short
    calls: str | None = None  # the folder in which models keep their journals

    def for_bot(self, bot: BotSpec) -> "MatchSettings":
        """Return the settings of one bot. A league's clock is for entrants, and not for a model."""
        if self.in_league and bot.model:
            return replace(self, move_time=max(self.move_time, bot.move_time or 0))
        return self

    def sandbox_for(self, bot: BotSpec) -> Sandbox | None:
        """Return the sandbox in which a bot is built and run, if it has one."""
        if all(each.model for each in bot.members):  # which is our own code, and needs the network
            return None
        is_foreign = any(each.origin and each.origin.foreign for each in bot.members)
        return self.sandbox if self.sandbox and (self.sandbox.for_all or is_foreign) else None

    @property
    def move_ms(self) -> int:
        return round(self.move_time * 1000)
