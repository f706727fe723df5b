"""From a config to the plan of a run: which matches there are, and what their logs are called."""

import secrets
from itertools import combinations
from math import comb

from arena.config import Config
from arena.errors import BadInput
from arena.store import RUN_FORMAT, RUN_VERSION, Pairing, Plan, slug

MAX_MATCHES = 20_000


def make_plan(config: Config, wire: bool = False, margin: float | None = None) -> Plan:
    names, sides = [bot.name for bot in config.bots], config.settings.rules.sides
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
    settings, games = config.settings, config.games
    version = RUN_VERSION if any(bot.partner for bot in config.bots) else 1
    return Plan(RUN_FORMAT, version, seed, games, settings, config.bots, matches, wire, margin)
