"""A run's `run.json`: all that is needed to play it, or to go on with it."""

import re
import secrets
import unicodedata
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from arena._errors import BadInput
from referee._entrant import Entrant
from referee._protocol import MAX_TABLES
from referee._rounds import round_size
from referee._terms import Terms

if TYPE_CHECKING:
    from arena._config.config import Config

FORMAT = "cribbage-run"
VERSION = 1
MAX_MATCHES = 20_000


class Pairing(Struct):
    bots: list[str]
    log: Annotated[str, Meta(pattern=r"^[\w-]+\.jsonl\Z")]


class Plan(Struct):
    format: str
    version: int
    seed: str
    games: Annotated[int, Meta(ge=1)]  # in each match
    terms: Terms
    bots: list[Entrant]
    matches: list[Pairing]
    wire: bool = False
    margin: Annotated[float, Meta(gt=0, lt=50)] | None = None  # makes the run a duel
    fingerprints: dict[str, str] = {}

    def __post_init__(self) -> None:
        names, terms = {bot.name for bot in self.bots}, self.terms
        if any(len(names.intersection(m.bots)) != terms.rules.sides for m in self.matches):
            raise ValueError("a match does not fit the run's bots and rules")
        if not 1 <= terms.tables <= MAX_TABLES or not all(bot.run for bot in self.bots):
            raise ValueError("`tables` is out of range, or a bot has no `run`")

    @property
    def rounds(self) -> int:
        return -(-self.games // round_size(self.terms.rules.players))


def slug(name: str) -> str:
    """A name made safe to stand in a file's name, on any file system."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_]+", "-", plain)[:40].strip("-") or "bot"


def make_plan(config: "Config", wire: bool = False, margin: float | None = None) -> Plan:
    names, sides = [bot.name for bot in config.bots], config.terms.rules.sides
    left_out = comb(len(set(names) - set(config.gauntlet)), sides) if config.gauntlet else 0
    if (size := comb(len(names), sides) - left_out) > MAX_MATCHES:
        raise BadInput(
            f"{config.path}: these bots make {size:,} matches, and a run takes {MAX_MATCHES:,}."
            " Enter fewer, or name some under `gauntlet`"
        )
    matches: list[Pairing] = []
    taken = set()
    for bots in combinations(names, sides):
        if not config.gauntlet or set(bots) & set(config.gauntlet):
            stem = "-vs-".join(map(slug, bots))
            while stem.lower() in taken:
                stem += f"-{len(matches) + 1}"
            taken.add(stem.lower())
            matches.append(Pairing(list(bots), f"{stem}.jsonl"))
    seed = secrets.token_hex(16) if config.seed is None else config.seed
    return Plan(
        FORMAT, VERSION, seed, config.games, config.terms, config.bots, matches, wire, margin
    )
