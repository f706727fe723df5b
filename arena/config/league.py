"""A league's config file. It says where entries come from, and reads nothing of theirs."""

from dataclasses import dataclass
from pathlib import Path

from arena.config.config import COMMON_KEYS, MAX_BOTS, Config, read_fields, read_settings
from arena.config.entry import Entry, read_entries
from arena.config.values import size_in_bytes, whole_number
from arena.config.yamlfile import Node, read_field, read_yaml
from referee.formats import excerpt
from referee.match import MatchSettings


@dataclass(frozen=True)
class LeagueConfig:
    path: Path
    entries: list[Entry]
    games: int
    seed: str | None
    settings: MatchSettings
    memory: int | None


def _entries(listed: Node, base: Path, players: int) -> list[Entry]:
    """The entries that the config names, and then the others that its patterns match."""
    named: dict[str, Entry] = {}
    matched: dict[str, Entry] = {}
    for node in listed.items("bots"):
        for entry in read_entries(node, base, players):
            if entry.matched_in:
                matched[entry.place] = entry
            elif named.setdefault(entry.name.casefold(), entry) is not entry:
                raise node.error(
                    f"two entries are named `{excerpt(entry.name)}`, and names must differ by more"
                    " than letter case. Give one a `name`"
                )
    for entry in named.values():
        matched.pop(entry.place, None)
    return [*named.values(), *matched.values()]


def read_league_config(path: Path) -> LeagueConfig:
    fields = read_fields(read_yaml(path), COMMON_KEYS)
    settings = read_settings(fields, sandbox=True)
    entries = _entries(fields["bots"], path.parent, settings.rules.players)
    if len(entries) > MAX_BOTS:
        raise fields["bots"].error(f"a league takes {MAX_BOTS} entries, not {len(entries):,}")
    return LeagueConfig(
        path=path,
        entries=entries,
        games=read_field(fields, "games", whole_number, Config.games),
        seed=read_field(fields, "seed", str.strip, None),
        settings=settings,
        memory=read_field(fields, "memory", size_in_bytes, None),
    )
