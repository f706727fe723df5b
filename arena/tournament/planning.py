"""Turn a config into the plan of a run, and a plan into its format."""

import secrets
from importlib import metadata
from itertools import islice
from math import comb

from arena.config.config import MAX_MATCHES, Config
from arena.errors import BadInput
from arena.store.plan import MatchRecord, Plan, slug
from arena.tournament.formats.fixed import (
    DuelFormat,
    FixedFormat,
    Meeting,
    gauntlet,
    round_robin,
    sweep,
)
from arena.tournament.formats.format import Pairing
from arena.tournament.formats.tune import TuneFormat


def _meetings(config: Config) -> list[Meeting]:
    names = [bot.name for bot in config.bots]
    sides = config.settings.rules.sides
    candidates = config.candidates
    every = sweep(names, sides, candidates) if candidates else round_robin(names, sides)
    chosen = gauntlet(every, set(config.gauntlet)) if config.gauntlet else every
    if len(meetings := list(islice(chosen, MAX_MATCHES + 1))) > MAX_MATCHES:
        size = f"{comb(len(names), sides):,}" if not config.gauntlet else "too many"
        raise BadInput(
            f"{config.path or '--bot'}: these bots make {size} matches, and a run takes"
            f" {MAX_MATCHES:,}. Enter fewer, or name some under `gauntlet`"
        )
    return meetings


def make_plan(config: Config, wire: bool = False) -> Plan:
    matches: list[MatchRecord] = []
    taken = set()
    for_cards = {bot.name: bot.name_for_cards for bot in config.bots}
    for bots in [] if config.tuned else _meetings(config):
        stem = "-vs-".join(map(slug, bots))
        while stem.lower() in taken:
            stem += f"-{len(matches) + 1}"
        taken.add(stem.lower())
        cards = [] if config.shared else [for_cards[bot] for bot in bots]
        matches.append(
            MatchRecord(list(bots), f"{stem}.jsonl", None if cards == [*bots] else cards)
        )
    return Plan(
        seed=secrets.token_hex(16) if config.seed is None else config.seed,
        games=config.games,
        settings=config.settings,
        bots=config.bots,
        matches=matches,
        wire=wire,
        margin=config.margin,
        no_worse=config.no_worse,
        tuned=list(config.tuned),
        rated=config.rated,
        candidates=list(config.candidates),
        release=metadata.version("cribbage-arena"),
    )


def format_of(plan: Plan) -> FixedFormat | DuelFormat | TuneFormat:
    if plan.tuned:
        bot, opponent = plan.bots
        return TuneFormat(bot, opponent, plan.tuned, plan.settings, plan.games, plan.seed)
    bots = {bot.name: bot for bot in plan.bots}
    pairings = [
        Pairing([bots[name] for name in m.bots], plan.settings, plan.games, m.log, m.cards)
        for m in plan.matches
    ]
    if plan.margin:
        return DuelFormat(pairings[0], plan.margin, plan.no_worse)
    return FixedFormat(pairings)
