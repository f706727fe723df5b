"""Read a run's config file, and build the configs of commands that have none."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec import structs
from msgspec.structs import replace

from arena.config.botyaml import is_bot_yaml
from arena.config.entry import (
    LIMIT_KEYS,
    Entry,
    entries_of_argument,
    read_entries,
    read_limits,
    with_models,
)
from arena.config.inplace import Resolver, in_place
from arena.config.naming import by_module, disambiguate, numbered
from arena.config.settings import Setting
from arena.config.sweeps import candidates
from arena.config.values import seconds, whole_number, yes_or_no
from arena.config.yamlfile import Node, node_of, read_field, read_yaml
from arena.errors import BadInput, suggest
from referee.cribbage.rules import MAX_TARGET, Rules
from referee.formats.protocol import MAX_TABLES
from referee.formats.text import excerpt
from referee.match.settings import BotSpec, MatchSettings, ResourceLimits, Sandbox

MAX_BOTS = 200
MAX_MATCHES = 20_000
DUEL_MARGIN = 2.0  # these three are defaults
DUEL_GAMES = 200_000
RATED_GAMES = 100
YARDSTICK = "champion"  # against which bots are rated
COMMON_KEYS = (
    *("bots", "games", "seed", "rules", "move_time", "start_time", "max_faults", "tables"),
    *(*LIMIT_KEYS, "sandbox"),
)


@dataclass(frozen=True)
class Config:
    bots: list[BotSpec]
    games: int = 1000
    seed: str | None = None
    settings: MatchSettings = field(default_factory=MatchSettings)
    gauntlet: Sequence[str] = ()
    path: Path | None = None
    shared: bool = False  # whether every match has the same cards
    candidates: Sequence[str] = ()  # of sweeps
    margin: float | None = None  # makes it a duel
    no_worse: bool = False  # makes that duel a gate
    tuned: Sequence[Setting] = ()  # makes it a tuning of the first bot, with `games` to spend
    rated: bool = False  # makes it a rating of all the bots but the last


@dataclass(frozen=True)
class Overrides:
    """The settings that flags give in place of the config."""

    players: int | None = None
    target: int | None = None
    move_time: float | None = None
    sandbox: bool | None = None

    def applied_to(self, default: MatchSettings) -> MatchSettings:
        rules = default.rules
        return structs.replace(
            default,
            rules=Rules(self.players or rules.players, self.target or rules.target, rules.points),
            move_time=self.move_time or default.move_time,
            sandbox=sandbox_of(self.sandbox, default.sandbox),
        )

    def settings_for(self, bots: Iterable[BotSpec]) -> MatchSettings:
        """Return the settings of a command that has no config."""
        return self.applied_to(MatchSettings(move_time=default_move_time(bots)))


def default_move_time(bots: Iterable[BotSpec]) -> float:
    """Return the default move time: the longest that any of the user's own bots asks for."""
    members = (member for bot in bots for member in bot.members)
    asked = (each.move_time or 0 for each in members if not (each.origin and each.origin.foreign))
    return max([MatchSettings().move_time, *asked])


def sandbox_of(wanted: bool | None, default: Sandbox | None) -> Sandbox | None:
    """Return the sandbox for every bot or for none, or the default if `wanted` is None."""
    if wanted is None:
        return default
    return replace(default or Sandbox(), for_all=True) if wanted else None


def _rules(node: Node) -> Rules:
    fields = node.fields("`rules`", ("players", "target", "points"))
    default = Rules()
    points = default.points
    if "points" in fields:
        given = fields["points"].value
        if not isinstance(given, list) or len(given) != 3:
            raise fields["points"].error(
                "`points` must list three numbers, for a win, a skunk and a double skunk: [1, 2, 2]"
            )
        number = partial(whole_number, least=0, most=1000)
        win, skunk, double = (each.read("points", number) for each in given)
        points = win, skunk, double
    return Rules(
        read_field(fields, "players", partial(whole_number, least=2, most=4), default.players),
        read_field(fields, "target", partial(whole_number, most=MAX_TARGET), default.target),
        points,
    )


def read_settings(fields: dict[str, Node], sandbox: bool | None = None) -> MatchSettings:
    default = MatchSettings()
    return MatchSettings(
        _rules(fields["rules"]) if "rules" in fields else default.rules,
        read_field(fields, "move_time", seconds, default.move_time),
        read_field(fields, "start_time", seconds, default.start_time),
        read_field(fields, "max_faults", whole_number, default.max_faults),
        min(read_field(fields, "tables", whole_number, default.tables), MAX_TABLES),
        sandbox_of(read_field(fields, "sandbox", yes_or_no, sandbox), default.sandbox),
    )


def _resolved(entries: Iterable[Entry], resolve: Resolver) -> Iterator[BotSpec]:
    return (resolve(each) for entry in entries for each in with_models(entry))


def _entries(
    listed: Node, base: Path, players: int, resolve: Resolver
) -> Iterator[tuple[Node, BotSpec]]:
    for node in listed.items("bots"):
        if not (entries := read_entries(node, base, players, more_keys=["sweep"])):
            raise node.error(f"the pattern `{excerpt(str(node.value))}` matches no bot")
        for bot in _resolved(entries, resolve):
            found = candidates(bot, node.field("sweep")) if "sweep" in node.keys else [bot]
            yield from ((node, each) for each in found)


def given_bots(texts: Sequence[str], resolve: Resolver) -> list[BotSpec]:
    """Return the bots of `--bot` flags."""
    bots: list[BotSpec] = []
    for text in texts:
        if not (entries := entries_of_argument(text)):
            raise BadInput(f"the pattern `{excerpt(text)}` matches no bot")
        bots += _resolved(entries, resolve)
    return bots


def _bots(
    listed: Node, base: Path, extra: list[BotSpec], players: int, resolve: Resolver
) -> tuple[dict[str, BotSpec], list[str]]:
    """Return the bots by folded name, and the names of the candidates among them."""
    entries = []
    if len(listed.items("bots")) <= MAX_BOTS:
        entries = list(islice(_entries(listed, base, players, resolve), MAX_BOTS + 1))
    if (size := max(len(entries), len(listed.value)) + len(extra)) > MAX_BOTS:
        raise listed.error(f"a run takes at most {MAX_BOTS} bots, and this has {size:,} or more")
    nodes = [node for node, _ in entries]
    fixed = [n for n, node in enumerate(nodes) if {"name", "sweep"} & set(node.keys)]
    bots: dict[str, BotSpec] = {}
    entered = disambiguate([bot for _, bot in entries], fixed)
    for node, bot in zip(nodes, entered, strict=True):
        if bots.setdefault(bot.name.casefold(), bot) is not bot:
            raise node.error(
                f"two bots are named `{excerpt(bot.name)}`, and names must differ by more"
                " than letter case. To rename one, enter it as {name: other, run: ...}"
            )
    added = disambiguate([*entered, *extra], range(len(entered)))
    named = by_module(numbered(added), [n for n, node in enumerate(nodes) if "name" in node.keys])
    swept = [bot.name for node, bot in zip(nodes, named, strict=False) if "sweep" in node.keys]
    return {bot.name.casefold(): bot for bot in named}, swept


def _is_shared(text: str) -> bool:
    if text.strip().lower() not in ("shared", "fresh"):
        raise ValueError(f"must be `shared` or `fresh`, not `{excerpt(text, 40)}`")
    return text.strip().lower() == "shared"


def _gauntlet(node: Node, bots: dict[str, BotSpec]) -> list[str]:
    names = []
    bots = {bot.name_for_cards.casefold(): bot for bot in bots.values()} | bots
    for entry in node.value if isinstance(node.value, list) else [node]:
        name = entry.read("gauntlet", str.casefold)
        if name not in bots:
            raise entry.error(f"no bot is named `{excerpt(name)}`.{suggest(name, bots)}")
        names.append(bots[name].name)
    return names


def read_fields(top: Node, keys: Sequence[str], or_else: str = "") -> dict[str, Node]:
    if isinstance(top.value, dict):
        for key in top.value:
            if key.value in ("players", "target", "points"):
                raise key.error(f"unknown key `{key.value}` here: it belongs under `rules`")
    fields = top.fields("the config", keys)
    if "bots" not in fields and or_else not in fields:
        raise top.error("the config needs `bots`, a list such as [greedy, expert]")
    return fields


def _limited(bot: BotSpec, limits: ResourceLimits) -> BotSpec:
    return bot.with_each(lambda each: replace(each, limits=each.limits.or_else(limits)))


def config_of_bots(texts: Sequence[str], overrides: Overrides, resolve: Resolver) -> Config:
    """Return the config of a run whose bots are given by flags alone."""
    bots = by_module(numbered(disambiguate(given_bots(texts, resolve))))
    settings = overrides.settings_for(bots)
    if not settings.rules.sides <= len(bots) <= MAX_BOTS:
        raise BadInput(
            f"give a CONFIG, or from {settings.rules.sides} to {MAX_BOTS} bots, each with --bot"
        )
    return Config(bots, settings=settings)


def config_of_duel(
    bots: list[BotSpec],
    overrides: Overrides,
    *,
    margin: float,
    no_worse: bool,
    max_games: int,
    seed: str | None,
) -> Config:
    settings = overrides.settings_for(bots)
    return Config(bots, max_games, seed, settings, margin=margin, no_worse=no_worse)


def _is_config(text: str) -> bool:
    path = Path(text)
    is_yaml = path.suffix.lower() in (".yaml", ".yml") and not is_bot_yaml(path.name)
    return is_yaml and (len(text.split()) == 1 or path.is_file())


def config_of_rating(
    texts: Sequence[str],
    overrides: Overrides,
    resolve: Resolver,
    games: int | None,
    seed: str | None,
) -> Config:
    """Return the run in which each of these bots plays the yardstick, all on the same cards.

    The `texts` are BOTs, or else one config that lists them.
    """
    if any(map(_is_config, texts)):
        if len(texts) > 1:
            raise BadInput("give either one config, or the bots to rate")
        config = read_config(Path(texts[0]), [YARDSTICK], overrides, resolve, RATED_GAMES)
        if config.settings.rules.players != 2:
            raise BadInput(f"{texts[0]}: a rating is for two players")
        return dataclasses.replace(
            config,
            games=games or config.games,
            seed=config.seed if seed is None else seed,
            gauntlet=[config.bots[-1].name],
            shared=True,
            candidates=(),
            rated=True,
        )
    rated = by_module(numbered(disambiguate(given_bots(texts, resolve))))
    if not 0 < len(rated) < MAX_BOTS:
        raise BadInput(f"give from 1 to {MAX_BOTS - 1} bots to rate")
    bots = numbered([*rated, *given_bots([YARDSTICK], resolve)])
    settings = overrides.settings_for(bots)
    games = games or RATED_GAMES
    return Config(bots, games, seed, settings, gauntlet=[bots[-1].name], shared=True, rated=True)


def read_config(
    source: Path | Mapping[str, object],
    extra_bots: Sequence[str] = (),
    overrides: Overrides | None = None,
    resolve: Resolver = in_place,
    usual_games: int = Config.games,
) -> Config:
    """Read a config from a file, or from a mapping with paths relative to the working folder."""
    path = source if isinstance(source, Path) else None
    top, base = (read_yaml(path), path.parent) if path else (node_of(source, "config"), Path())
    fields = read_fields(top, (*COMMON_KEYS, "gauntlet", "deals"))
    overrides = overrides or Overrides()
    settings = overrides.applied_to(read_settings(fields))
    bots, swept = _bots(
        fields["bots"], base, given_bots(extra_bots, resolve), settings.rules.players, resolve
    )
    if not (overrides.move_time or "move_time" in fields):
        settings = replace(settings, move_time=default_move_time(bots.values()))
    shared = read_field(fields, "deals", _is_shared, bool(swept))
    if swept and not shared:
        raise fields["deals"].error("a `sweep` is played on shared deals, so leave `deals` out")
    if swept and len(bots) - len(swept) < settings.rules.sides - 1:
        raise fields["bots"].error(
            "a sweep's candidates do not play each other, so `bots` needs"
            f" {settings.rules.sides - 1} more for them to play, such as expert"
        )
    if len(bots) < settings.rules.sides:
        raise fields["bots"].error(
            f"a {settings.rules.players}-player run needs at least {settings.rules.sides} bots,"
            f" and `bots` has {len(bots)}"
        )
    limits = read_limits(fields)
    return Config(
        bots=[_limited(bot, limits) for bot in bots.values()],
        games=read_field(fields, "games", whole_number, usual_games),
        seed=read_field(fields, "seed", str.strip, None),
        settings=settings,
        gauntlet=_gauntlet(fields["gauntlet"], bots) if "gauntlet" in fields else (),
        path=path,
        shared=shared,
        candidates=swept,
    )
