"""Read a league's config file, without opening the entries themselves."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from math import comb
from pathlib import Path

from arena.config.classlist import ClassList, read_entrants
from arena.config.config import COMMON_KEYS, Config, read_fields, read_settings
from arena.config.contest import Extension, address, deadline, read_extensions
from arena.config.entry import Entry, Kind, read_entries, read_limits
from arena.config.grading import Grading, read_grading
from arena.config.patterns import is_pattern
from arena.config.values import size_in_bytes, whole_number
from arena.config.yamlfile import Node, read_field, read_yaml
from referee.formats.text import excerpt
from referee.match.settings import MatchSettings, ResourceLimits

MAX_ENTRANTS = 1000  # who are listed, or are found by a pattern
_RIVALS = 30
_MOST_MATCHES = 50_000
_OWN_KEYS = (
    *("title", "entrants", "rivals", "url", "upload_size", "quota"),
    *("deadline", "extensions", "final", "yardstick", "grade"),
)


@dataclass(frozen=True)
class LeagueConfig:
    path: Path
    entries: list[Entry]
    has_patterns: bool  # so that more entries may be found later
    games: int
    rivals: int
    seed: str | None
    settings: MatchSettings
    limits: ResourceLimits
    title: str | None
    entrants: ClassList  # who may hand in through a link
    deadline: datetime | None
    extensions: list[Extension]
    final: int | None  # games in each of its matches
    yardstick: Entry | None
    grading: Grading
    url: str | None
    upload_size: int  # bytes
    quota: int  # bytes that are kept of what one entrant hands in


def _entries(listed: Node, base: Path, players: int) -> list[Entry]:
    """Return the entries that the config names, and then the others that its patterns match."""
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


def _yardstick(node: Node, base: Path, players: int) -> Entry:
    entries = read_entries(node, base, players)
    if len(entries) != 1 or entries[0].matched_in:
        raise node.error("`yardstick` must be one bot, such as expert")
    return entries[0]


def read_league_config(path: Path) -> LeagueConfig:
    fields = read_fields(read_yaml(path), (*COMMON_KEYS, *_OWN_KEYS), or_else="entrants")
    settings = read_settings(fields, sandbox=True)
    base = path.parent
    players = settings.rules.players
    bots = fields.get("bots")
    entries = _entries(bots, base, players) if bots else []
    entrants = read_entrants(fields["entrants"], base) if "entrants" in fields else ClassList()
    listed = {(each.team or each.name).casefold() for each in entrants.people}
    for entry in entries:
        if entry.kind is Kind.HOUSE and entry.name.casefold() in listed:
            raise fields["entrants"].error(f"an entrant has the name of the house bot {entry.name}")
    size = len({each.team or each.id or each.name for each in entrants.people})
    if size > MAX_ENTRANTS:
        raise fields["entrants"].error(f"a league takes {MAX_ENTRANTS:,} entrants, not {size:,}")
    due = read_field(fields, "deadline", deadline, None)
    for key in ("final", "extensions", "yardstick"):
        if key in fields and not due:
            raise fields[key].error(f"`{key}` is for a final after a `deadline`, and there is none")
    if "grade" in fields and "yardstick" not in fields:
        raise fields["grade"].error("`grade` marks the win rate against a `yardstick`. Name one")
    rivals = read_field(fields, "rivals", partial(whole_number, least=2), _RIVALS)
    size = len(listed | {entry.name.casefold() for entry in entries})
    if size <= rivals + 1 and (matches := comb(size, settings.rules.sides)) > _MOST_MATCHES:
        raise fields["rivals"].error(f"all playing all is {matches:,} matches, so lower `rivals`")
    items = bots.items("bots") if bots else []
    extensions = fields.get("extensions")
    return LeagueConfig(
        path=path,
        entries=entries,
        has_patterns=any(isinstance(i.value, str) and is_pattern(i.value, base) for i in items),
        games=read_field(fields, "games", whole_number, Config.games),
        rivals=rivals,
        seed=read_field(fields, "seed", str.strip, None),
        settings=settings,
        limits=read_limits(fields),
        title=read_field(fields, "title", str.strip, None),
        entrants=entrants,
        deadline=due,
        extensions=read_extensions(extensions, due) if extensions and due else [],
        final=read_field(fields, "final", whole_number, None),
        yardstick=_yardstick(fields["yardstick"], base, players) if "yardstick" in fields else None,
        grading=read_grading(fields["grade"]) if "grade" in fields else Grading(),
        url=read_field(fields, "url", address, None),
        upload_size=read_field(fields, "upload_size", size_in_bytes, 20 << 20),
        quota=read_field(fields, "quota", size_in_bytes, 1 << 30),
    )
