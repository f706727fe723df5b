"""A run's `run.json`: all that is needed to play it, or to go on with it."""

import re
import unicodedata
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from referee.formats import MAX_TABLES
from referee.match import Entrant, MatchSettings, round_size

RUN_FORMAT = "cribbage-run"
RUN_VERSION = 2  # written only by runs with pairs or shared deals, which version 1 cannot play


class Pairing(Struct, omit_defaults=True):
    bots: list[str]
    log: Annotated[str, Meta(pattern=r"^[\w-]+\.jsonl\Z")]
    cards: list[str] | None = None  # the names that its cards are drawn from, if not its bots'


class Plan(Struct):
    format: str
    version: int
    seed: str
    games: Annotated[int, Meta(ge=1)]  # in each match
    settings: MatchSettings
    bots: list[Entrant]
    matches: list[Pairing]
    wire: bool = False
    margin: Annotated[float, Meta(gt=0, lt=50)] | None = None  # makes the run a duel
    fingerprints: dict[str, str] = {}  # from the first release, whose logs have no versions
    candidates: list[str] = []  # of a sweep
    home: str | None = None  # the run's folder when this was written, to follow it if it moves

    def __post_init__(self) -> None:
        names, settings = {bot.name for bot in self.bots}, self.settings
        if any(len(names.intersection(m.bots)) != settings.rules.sides for m in self.matches):
            raise ValueError("a match does not fit the run's bots and rules")
        if not 1 <= settings.tables <= MAX_TABLES or not all(bot.run for bot in self.bots):
            raise ValueError("`tables` is out of range, or a bot has no `run`")

    @property
    def members(self) -> list[Entrant]:
        """Its bots, with each pair taken apart."""
        return [member for bot in self.bots for member in bot.members]

    @property
    def rounds(self) -> int:
        return -(-self.games // round_size(self.settings.rules.players))

    @property
    def match_games(self) -> int:
        return self.rounds * round_size(self.settings.rules.players)


def slug(name: str) -> str:
    """A name made safe to stand in a file's name, on any file system."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_]+", "-", plain)[:40].strip("-") or "bot"


def encode_plan(plan: Plan) -> bytes:
    """The file calls the settings `terms`. Its `hidden` is null unless there is a sandbox."""
    data = msgspec.to_builtins(plan)
    data["terms"] = data.pop("settings")
    sandbox = data["terms"].pop("sandbox")
    data["terms"]["hidden"] = sandbox and sandbox["hidden"]
    return msgspec.json.format(msgspec.json.encode(data)) + b"\n"


def decode_plan(text: str) -> Plan:
    """Raises `ValueError` or one of msgspec's errors."""
    data = msgspec.json.decode(text, type=dict)
    if data.get("format") != RUN_FORMAT:
        raise ValueError(f'it does not hold "format": "{RUN_FORMAT}"')
    if isinstance(data.get("version"), int) and data["version"] > RUN_VERSION:
        raise ValueError(f"it has format version {data['version']}: upgrade cribbage-arena")
    if not isinstance(terms := data.get("terms"), dict):
        raise ValueError("it has no `terms`")
    sandbox = None if terms.get("hidden") is None else {"hidden": terms["hidden"]}
    return msgspec.convert(data | {"settings": terms | {"sandbox": sandbox}}, Plan)
