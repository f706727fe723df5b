"""From a config to the plan of a run: which matches there are, and what their logs are called."""

import secrets
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from math import comb

from arena.config import Config
from arena.errors import BadInput
from arena.store import RUN_FORMAT, RUN_VERSION, Pairing, Plan, slug

MAX_MATCHES = 20_000


def _meetings(config: Config, names: list[str], sides: int) -> Iterator[tuple[str, ...]]:
    """A candidate always comes first, so that each has the same seats on the same cards."""
    meetings: Iterable[tuple[str, ...]] = combinations(names, sides)
    if config.candidates:
        others = list(combinations([n for n in names if n not in config.candidates], sides - 1))
        meetings = ((candidate, *rivals) for candidate in config.candidates for rivals in others)
    gauntlet = set(config.gauntlet)
    return (bots for bots in meetings if not gauntlet or gauntlet.intersection(bots))


def make_plan(config: Config, wire: bool = False, margin: float | None = None) -> Plan:
    names, sides = [bot.name for bot in config.bots], config.settings.rules.sides
    meetings = list(islice(_meetings(config, names, sides), MAX_MATCHES + 1))
    if len(meetings) > MAX_MATCHES:
        size = f"{comb(len(names), sides):,}" if not config.gauntlet else "too many"
        raise BadInput(
            f"{config.path or '--bot'}: these bots make {size} matches, and a run takes"
            f" {MAX_MATCHES:,}. Enter fewer, or name some under `gauntlet`"
        )
    matches: list[Pairing] = []
    taken = set()
    for bots in meetings:
        stem = "-vs-".join(map(slug, bots))
        while stem.lower() in taken:
            stem += f"-{len(matches) + 1}"
        taken.add(stem.lower())
        matches.append(Pairing(list(bots), f"{stem}.jsonl", [] if config.shared else None))
    seed = secrets.token_hex(16) if config.seed is None else config.seed
    settings, games = config.settings, config.games
    version = RUN_VERSION if config.shared or any(bot.partner for bot in config.bots) else 1
    return Plan(
        RUN_FORMAT,
        version,
        seed,
        games,
        settings,
        config.bots,
        matches,
        wire,
        margin,
        candidates=list(config.candidates),
    )
