"""A league's config file. It says where entries come from, and reads nothing of theirs."""

import os
import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path, PurePosixPath

import msgspec

from arena.config.config import (
    COMMON_KEYS,
    MAX_BOTS,
    Config,
    read_field,
    read_fields,
    read_settings,
)
from arena.config.entrants import (
    ENTRY_KEYS,
    from_config,
    members_of_pair,
    read_command,
    with_fields,
)
from arena.config.naming import MAX_NAME
from arena.config.patterns import is_pattern, matching
from arena.config.values import size_in_bytes, whole_number
from arena.config.yamlfile import Node
from bots.house import HOUSE
from referee.formats import excerpt, printable
from referee.match import Entrant, MatchSettings


class Kind(Enum):
    HOUSE = auto()
    FOLDER = auto()
    ZIP = auto()
    GIT = auto()
    COMMAND = auto()  # its folder holds other things too, so only the files that it names are its
    PAIR = auto()


@dataclass(frozen=True)
class Source:
    kind: Kind
    place: str  # a house name, an absolute path or a URL
    given: Entrant  # its name, and whatever the config says in place of its `bot.yaml`
    ref: str | None = None
    path: str = ""  # within a repository
    members: tuple["Source", ...] = ()
    matched: bool = False  # by a pattern, and not named in the config

    @property
    def name(self) -> str:
        return self.given.name


@dataclass(frozen=True)
class LeagueConfig:
    path: Path
    sources: list[Source]
    games: int
    seed: str | None
    settings: MatchSettings
    memory: int | None


def _source(kind: Kind, place: object, name: str) -> Source:
    name = printable(name).strip()[:MAX_NAME] or "bot"
    return Source(kind, str(place), Entrant(name, [], ""))


def source_at(path: Path) -> Source:
    """A folder, a bare repository or a zip file. Whether it really is one is found out later."""
    path = Path(os.path.abspath(path))
    if all(os.path.exists(path / part) for part in ("HEAD", "objects", "refs")):
        return _source(Kind.GIT, path, path.name.removesuffix(".git"))
    if os.path.isfile(path) or (path.suffix.lower() == ".zip" and not os.path.isdir(path)):
        return _source(Kind.ZIP, path, path.stem)
    return _source(Kind.FOLDER, path, path.name)


def _from_git(fields: dict[str, Node], base: Path) -> Source:
    url = fields["git"].read("git", str.strip)
    if not re.match(r"[\w+.@-]+:", url):
        url = os.path.abspath(base / os.path.expanduser(url))
    ref = read_field(fields, "ref", str.strip, None)
    path = PurePosixPath(read_field(fields, "path", str.strip, "").strip("/"))
    name = path.name or re.split("[/:]", url.rstrip("/").removesuffix(".git").rstrip("/"))[-1]
    return replace(_source(Kind.GIT, url, name), ref=ref, path="/".join(path.parts))


def _lone_path(text: str, base: Path) -> Path | None:
    """The folder or zip file that an entry names, even if it is not there just now."""
    path = base / os.path.expanduser(text)
    if path.name == "bot.yaml":
        return path.parent
    if os.path.isdir(path) or path.suffix.lower() == ".zip":
        return path
    return path if "/" in text and len(text.split()) == 1 and not os.path.isfile(path) else None


def _from_entry(node: Node, base: Path, players: int) -> Source:
    fields = {}
    if isinstance(node.value, dict):
        fields = node.fields("a bot", (*ENTRY_KEYS, "git", "ref", "path"))
    for key in fields.keys() & {"ref", "path"} if "git" not in fields else ():
        raise fields[key].error(f"`{key}` goes with `git`")
    if "pair" in fields:
        members = tuple(_from_entry(each, base, 0) for each in members_of_pair(fields, players))
        source = _source(Kind.PAIR, "", "+".join(member.name for member in members))
        source = replace(source, members=members)
    elif "git" in fields:
        source = _from_git(fields, base)
    elif "dir" in fields:
        source = source_at(base / fields["dir"].read("dir", os.path.expanduser))
    else:
        lone = fields.get("run", node)
        text = lone.read("bots entry", str.strip) if isinstance(lone.value, str) else ""
        if not text or text.lower() in HOUSE or not (path := _lone_path(text, base)):
            bot = from_config(node, base)
            if bot.kind != "folder":
                house = bot.kind == "house"
                return (
                    Source(Kind.HOUSE, bot.run[-1], bot)
                    if house
                    else Source(Kind.COMMAND, bot.dir, bot)
                )
            path = Path(bot.dir)
        source = source_at(path)
        fields.pop("run", None)
    run = read_command(fields["run"], "run") if "run" in fields else []
    return replace(
        source, given=with_fields(msgspec.structs.replace(source.given, run=run), fields)
    )


def _sources(listed: Node, base: Path, players: int) -> list[Source]:
    named: dict[str, Source] = {}
    matched: dict[str, Source] = {}
    for node in listed.items("bots"):
        if isinstance(node.value, str) and is_pattern(node.value, base):
            for source in map(source_at, matching(node.value, base)):
                matched[source.place] = replace(source, matched=True)
            continue
        source = _from_entry(node, base, players)
        if named.setdefault(source.name.casefold(), source) is not source:
            raise node.error(
                f"two entries are named `{excerpt(source.name)}`, and names must differ by more"
                " than letter case. Give one a `name`"
            )
    for source in named.values():
        matched.pop(source.place, None)
    return [*named.values(), *matched.values()]


def read_league_config(path: Path) -> LeagueConfig:
    fields = read_fields(path, COMMON_KEYS)
    settings = read_settings(fields, sandbox=True)
    sources = _sources(fields["bots"], path.parent, settings.rules.players)
    if len(sources) > MAX_BOTS:
        raise fields["bots"].error(f"a league takes {MAX_BOTS} entries, not {len(sources):,}")
    return LeagueConfig(
        path,
        sources,
        read_field(fields, "games", whole_number, Config.games),
        read_field(fields, "seed", str.strip, None),
        settings,
        read_field(fields, "memory", size_in_bytes, None),
    )
