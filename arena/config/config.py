"""A run's config file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from msgspec import structs
from msgspec.structs import replace

from arena.config.entrants import from_argument, from_config, from_pattern
from arena.config.naming import numbered, tell_apart
from arena.config.patterns import is_pattern
from arena.config.sweeps import candidates
from arena.config.values import seconds, size_in_bytes, whole_number, yes_or_no
from arena.config.yamlfile import Node, read_yaml
from arena.errors import BadInput, suggest
from referee.cribbage import MAX_TARGET, Rules
from referee.formats import MAX_TABLES, excerpt
from referee.match import Entrant, MatchSettings, Sandbox

MAX_BOTS = 200
COMMON_KEYS = (
    *("bots", "games", "seed", "rules", "move_time", "start_time", "max_faults", "tables"),
    *("memory", "sandbox"),
)
_T = TypeVar("_T")


@dataclass(frozen=True)
class Config:
    bots: list[Entrant]
    games: int = 1000
    seed: str | None = None
    settings: MatchSettings = field(default_factory=MatchSettings)
    gauntlet: Sequence[str] = ()
    path: Path | None = None
    shared: bool = False  # whether every match has the same cards
    candidates: Sequence[str] = ()  # of sweeps


@dataclass(frozen=True)
class Overrides:
    """What flags say in place of the config."""

    players: int | None = None
    target: int | None = None
    move_time: float | None = None
    sandbox: bool = False

    def applied_to(self, usual: MatchSettings) -> MatchSettings:
        rules = usual.rules
        return structs.replace(
            usual,
            rules=Rules(self.players or rules.players, self.target or rules.target, rules.points),
            move_time=self.move_time or usual.move_time,
            sandbox=Sandbox() if self.sandbox else usual.sandbox,
        )


def read_field(fields: dict[str, Node], key: str, parse: Callable[[str], _T], default: _T) -> _T:
    return fields[key].read(key, parse) if key in fields else default


def _rules(node: Node) -> Rules:
    fields, usual = node.fields("`rules`", ("players", "target", "points")), Rules()
    points = usual.points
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
        read_field(fields, "players", partial(whole_number, least=2, most=4), usual.players),
        read_field(fields, "target", partial(whole_number, most=MAX_TARGET), usual.target),
        points,
    )


def read_settings(fields: dict[str, Node], sandbox: bool = False) -> MatchSettings:
    usual = MatchSettings()
    return MatchSettings(
        _rules(fields["rules"]) if "rules" in fields else usual.rules,
        read_field(fields, "move_time", seconds, usual.move_time),
        read_field(fields, "start_time", seconds, usual.start_time),
        read_field(fields, "max_faults", whole_number, usual.max_faults),
        min(read_field(fields, "tables", whole_number, usual.tables), MAX_TABLES),
        Sandbox() if read_field(fields, "sandbox", yes_or_no, sandbox) else None,
    )


def _entries(listed: Node, base: Path, players: int) -> Iterator[tuple[Node, Entrant]]:
    for node in listed.items("bots"):
        found: Iterable[Entrant]
        if isinstance(node.value, str) and is_pattern(node.value, base):
            found = node.read("bots entry", partial(from_pattern, base=base))
        elif "sweep" in node.keys:
            found = candidates(from_config(node, base, players), node.field("sweep"))
        else:
            found = [from_config(node, base, players)]
        yield from ((node, bot) for bot in found)


def given_bots(texts: Sequence[str]) -> list[Entrant]:
    """Those of `--bot`."""
    bots = []
    for text in texts:
        try:
            bots += (
                from_pattern(text, Path()) if is_pattern(text, Path()) else [from_argument(text)]
            )
        except ValueError as error:
            raise BadInput(f"the bot {error}") from None
    return bots


def _bots(
    listed: Node, base: Path, extra: list[Entrant], players: int
) -> tuple[dict[str, Entrant], list[str]]:
    """By folded name, and the names of the candidates among them."""
    entries = []
    if len(listed.items("bots")) <= MAX_BOTS:
        entries = list(islice(_entries(listed, base, players), MAX_BOTS + 1))
    if (size := max(len(entries), len(listed.value)) + len(extra)) > MAX_BOTS:
        raise listed.error(f"a run takes at most {MAX_BOTS} bots, and this has {size:,} or more")
    nodes = [node for node, _ in entries]
    named = [n for n, node in enumerate(nodes) if {"name", "sweep"} & set(node.keys)]
    bots: dict[str, Entrant] = {}
    entered = tell_apart([bot for _, bot in entries], named)
    for node, bot in zip(nodes, entered, strict=True):
        if bots.setdefault(bot.name.casefold(), bot) is not bot:
            raise node.error(
                f"two bots are named `{excerpt(bot.name)}`, and names must differ by more"
                " than letter case. To rename one, enter it as {name: other, run: ...}"
            )
    added = tell_apart([*entered, *extra], range(len(entered)))
    swept = [bot.name for node, bot in entries if "sweep" in node.keys]
    return {bot.name.casefold(): bot for bot in numbered(added)}, swept


def _is_shared(text: str) -> bool:
    if text.strip().lower() not in ("shared", "fresh"):
        raise ValueError(f"must be `shared` or `fresh`, not `{excerpt(text, 40)}`")
    return text.strip().lower() == "shared"


def _gauntlet(node: Node, bots: dict[str, Entrant]) -> list[str]:
    names = []
    for entry in node.value if isinstance(node.value, list) else [node]:
        name = entry.read("gauntlet", str.casefold)
        if name not in bots:
            raise entry.error(f"no bot is named `{excerpt(name)}`.{suggest(name, bots)}")
        names.append(bots[name].name)
    return names


def read_fields(path: Path, keys: Sequence[str]) -> dict[str, Node]:
    top = read_yaml(path)
    if isinstance(top.value, dict):
        for key in top.value:
            if key.value in ("players", "target", "points"):
                raise key.error(f"unknown key `{key.value}` here: it belongs under `rules`")
    fields = top.fields("the config", keys)
    if "bots" not in fields:
        raise top.error("the config needs `bots`, a list such as [greedy, expert]")
    return fields


def capped(bot: Entrant, memory: int | None) -> Entrant:
    return bot.with_each(lambda each: replace(each, memory=each.memory or memory))


def config_of_bots(texts: Sequence[str], overrides: Overrides) -> Config:
    """A run that has no file."""
    settings, bots = overrides.applied_to(MatchSettings()), numbered(tell_apart(given_bots(texts)))
    if not settings.rules.sides <= len(bots) <= MAX_BOTS:
        raise BadInput(
            f"give a CONFIG, or from {settings.rules.sides} to {MAX_BOTS} bots, each with --bot"
        )
    return Config(bots, settings=settings)


def read_config(
    path: Path, extra_bots: Sequence[str] = (), overrides: Overrides | None = None
) -> Config:
    fields = read_fields(path, (*COMMON_KEYS, "gauntlet", "deals"))
    settings = (overrides or Overrides()).applied_to(read_settings(fields))
    bots, swept = _bots(fields["bots"], path.parent, given_bots(extra_bots), settings.rules.players)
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
    memory = read_field(fields, "memory", size_in_bytes, None)
    return Config(
        [capped(bot, memory) for bot in bots.values()],
        read_field(fields, "games", whole_number, Config.games),
        read_field(fields, "seed", str.strip, None),
        settings,
        _gauntlet(fields["gauntlet"], bots) if "gauntlet" in fields else (),
        path,
        shared,
        swept,
    )
