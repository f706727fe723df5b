"""A league's config file. It says where entries come from, and reads nothing of theirs."""

from dataclasses import dataclass
from datetime import datetime
from math import comb
from pathlib import Path

from arena.config.config import (
    COMMON_KEYS,
    MAX_BOTS,
    MAX_MATCHES,
    Config,
    read_fields,
    read_settings,
)
from arena.config.contest import address, deadline, read_entrants
from arena.config.entry import Entry, Kind, read_entries, read_limits
from arena.config.values import size_in_bytes, whole_number
from arena.config.yamlfile import Node, read_field, read_yaml
from referee.formats import excerpt
from referee.match import MatchSettings, ResourceLimits

_CONTEST_KEYS = "title", "entrants", "deadline", "final", "url", "upload_size", "quota"


@dataclass(frozen=True)
class LeagueConfig:
    path: Path
    entries: list[Entry]
    games: int
    seed: str | None
    settings: MatchSettings
    limits: ResourceLimits
    title: str | None
    entrants: list[str]  # who may hand in through a link
    deadline: datetime | None
    final: int | None  # games in each of its matches
    url: str | None
    upload_size: int  # bytes
    quota: int  # bytes that are kept of what one entrant hands in

    @property
    def capacity(self) -> int:
        return _capacity(self.settings.rules.sides)


def _capacity(sides: int) -> int:
    """Give the most entrants that a league can hold."""
    return max(size for size in range(MAX_BOTS + 1) if comb(size, sides) <= MAX_MATCHES)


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
    fields = read_fields(read_yaml(path), (*COMMON_KEYS, *_CONTEST_KEYS), or_else="entrants")
    settings, base = read_settings(fields, sandbox=True), path.parent
    entries = _entries(fields["bots"], base, settings.rules.players) if "bots" in fields else []
    entrants = read_entrants(fields["entrants"], base) if "entrants" in fields else []
    listed = {name.casefold() for name in entrants}
    for entry in entries:
        if entry.kind is Kind.HOUSE and entry.name.casefold() in listed:
            raise fields["entrants"].error(f"an entrant has the name of the house bot {entry.name}")
    size = len(listed | {entry.name.casefold() for entry in entries if not entry.matched_in})
    if size > (capacity := _capacity(settings.rules.sides)):
        where = fields.get("entrants") or fields["bots"]
        raise where.error(f"at this size of table a league takes {capacity} entries, not {size:,}")
    if "final" in fields and "deadline" not in fields:
        raise fields["final"].error("a `final` is played after a `deadline`, and there is none")
    return LeagueConfig(
        path=path,
        entries=entries,
        games=read_field(fields, "games", whole_number, Config.games),
        seed=read_field(fields, "seed", str.strip, None),
        settings=settings,
        limits=read_limits(fields),
        title=read_field(fields, "title", str.strip, None),
        entrants=entrants,
        deadline=read_field(fields, "deadline", deadline, None),
        final=read_field(fields, "final", whole_number, None),
        url=read_field(fields, "url", address, None),
        upload_size=read_field(fields, "upload_size", size_in_bytes, 20 << 20),
        quota=read_field(fields, "quota", size_in_bytes, 1 << 30),
    )
