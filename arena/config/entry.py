"""Parse entries, which are all the ways to say where a bot comes from."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path, PurePosixPath

from arena.config.botyaml import (
    BOT_KEYS,
    bot_yaml_in,
    is_bot_yaml,
    model_yaml_in,
    read_command,
    read_env,
    read_name,
    split_command,
)
from arena.config.models import MODEL_COMMAND, MODEL_KEYS, read_models
from arena.config.naming import MAX_NAME, command_name
from arena.config.patterns import is_pattern, matching
from arena.config.values import seconds, size_in_bytes, whole_number
from arena.config.yamlfile import Node, parse_yaml, read_field
from arena.errors import BadInput, suggest
from bots.house import HOUSE
from referee.formats.text import excerpt, printable
from referee.match.models import MODEL_MOVE_TIME, ModelSpec
from referee.match.settings import PYTHON, ResourceLimits
from referee.processes.system import RUNS_SCRIPTS, is_path, program_at

LIMIT_KEYS = "memory", "processes", "disk"
_KEYS = (*BOT_KEYS, "dir", *LIMIT_KEYS, "pair", "git", "ref", "path", *MODEL_KEYS)
_ARCHIVE = re.compile(r"(?i)\.(zip|tar|tar\.(gz|bz2|xz)|tgz|tbz2|txz)\Z")
# A lone file with one of these endings plays by the commands of that starter.
SOURCE_LANGUAGES = {
    ".py": "python",
    ".c": "c",
    ".js": "javascript",
    ".go": "go",
    ".rs": "rust",
    ".java": "java",
}


class Kind(Enum):
    HOUSE = auto()
    FOLDER = auto()
    FILE = auto()  # an archive, or a lone source file
    GIT = auto()
    COMMAND = auto()  # its folder holds other things too, so only the files that it names are its
    PAIR = auto()
    MODEL = auto()


@dataclass(frozen=True)
class Entry:
    """Where a bot comes from. Its `run`, `build` and `env` override `bot.yaml`."""

    kind: Kind
    place: str  # a house name, an absolute path or a URL
    name: str
    named: bool = False  # whether that name was given, and not made from its place
    run: list[str] = field(default_factory=list)
    build: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    limits: ResourceLimits = field(default_factory=ResourceLimits)
    ref: str | None = None
    path: str = ""  # within a repository
    in_work_tree: bool = False  # whether its place is a folder in one, and `ref` is as git reads it
    members: tuple["Entry", ...] = ()  # of a pair
    matched_in: Path | None = None  # the folder of the pattern that found it, if one did
    origin: str = "the bot"  # how a sentence about it begins
    model: ModelSpec | None = None
    move_time: float | None = None  # that a model is to have

    @property
    def is_archive(self) -> bool:
        return bool(_ARCHIVE.search(self.place))

    @property
    def is_foreign(self) -> bool:
        """Return whether it is an archive or a repository, and so may be somebody else's."""
        if self.kind is Kind.FILE:
            return Path(self.place).suffix.lower() not in SOURCE_LANGUAGES
        return self.kind is Kind.GIT and not self.in_work_tree

    def error(self, problem: object) -> BadInput:
        return BadInput(f"{self.origin} {problem}")


def _entry(kind: Kind, place: object, name: str) -> Entry:
    return Entry(kind, str(place), printable(name).strip()[:MAX_NAME] or "bot")


def _house(name: str) -> Entry:
    # -P keeps a user's own `bots` package from shadowing ours.
    return Entry(Kind.HOUSE, name, name, run=[PYTHON, "-P", "-m", "bots", name])


def _command(words: list[str], folder: Path) -> Entry:
    return Entry(Kind.COMMAND, str(folder.resolve()), command_name(words, folder), run=words)


def entry_at(path: Path) -> Entry:
    """Return the folder, bare repository or file at a path, which need not exist just now."""
    path = Path(os.path.abspath(path))
    if all(os.path.exists(path / part) for part in ("HEAD", "objects", "refs")):
        return _entry(Kind.GIT, path, path.name.removesuffix(".git"))
    if os.path.isfile(path) or (_ARCHIVE.search(path.name) and not os.path.isdir(path)):
        return _entry(Kind.FILE, path, min(_ARCHIVE.sub("", path.name), path.stem, key=len))
    return _entry(Kind.FOLDER, path, path.name)


def _is_lone_source(path: Path) -> bool:
    """Return whether it is a source file that could not be started as a program."""
    if path.suffix.lower() not in SOURCE_LANGUAGES or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return not (RUNS_SCRIPTS and file.read(2) == b"#!")


def _revision(text: str, base: Path) -> Entry | None:
    """Parse FOLDER@REVISION, unless a file or folder really has that name."""
    for at in () if os.path.lexists(base / os.path.expanduser(text)) else re.finditer("@", text):
        folder = base / os.path.expanduser(text[: at.start()])
        ref = text[at.end() :]
        if at.start() and ref and os.path.isdir(folder):
            folder = Path(os.path.abspath(folder))
            return replace(
                _entry(Kind.GIT, folder, f"{folder.name}@{ref}"), ref=ref, in_work_tree=True
            )
    return None


def _folder_or_file(text: str, base: Path) -> Entry | None:
    """Return the folder, revision, archive or lone source file that a word names, if any."""
    path = base / os.path.expanduser(text)
    if revision := _revision(text, base):
        return revision
    if is_bot_yaml(path.name):
        return entry_at(path.parent)
    is_whole = os.path.isdir(path) or _ARCHIVE.search(path.name) or _is_lone_source(path)
    return entry_at(path) if is_whole else None


def _models(
    node: Node, fields: dict[str, Node], base: Path, env: dict[str, str], name: str | None
) -> list[Entry]:
    """Return an entry for each combination of the models and the prompts under a node."""
    if others := sorted(fields.keys() & {"run", "build", "dir", "git", "pair", "sweep"}):
        raise fields[others[0]].error(f"`{others[0]}` does not go with the keys of a model")
    return [
        replace(
            _entry(Kind.MODEL, "/", each.name),
            named=bool(name),
            run=MODEL_COMMAND,
            env=env | each.env,
            origin=f"{node.place}: the model",
            model=each.model,
            move_time=read_field(fields, "move_time", seconds, MODEL_MOVE_TIME),
        )
        for each in read_models(node, fields, base, env, name)
    ]


def with_models(entry: Entry) -> list[Entry]:
    """Return the models that a folder of the user's own enters, or else the entry as it is."""
    is_own_folder = entry.kind is Kind.FOLDER and not (entry.matched_in or entry.run)
    folder = Path(entry.place)
    if not (found := model_yaml_in(folder) if is_own_folder else None):
        return [entry]
    top, fields = found
    name = entry.name if entry.named else read_name(fields) or entry.name
    models = _models(top, fields, folder, read_env(fields) | entry.env, name)
    return [replace(each, place=str(folder.resolve())) for each in models]


def only_one(entries: list[Entry]) -> Entry:
    if len(entries) > 1:
        raise entries[0].error(f"makes {len(entries)} entries, and only one bot is wanted here")
    return entries[0]


def _from_text(text: str, base: Path) -> Entry:
    """Parse a house name, a path or a command, or raise `ValueError` with the end of a sentence."""
    if text.strip().lower() in HOUSE:
        return _house(text.strip().lower())
    path = base / os.path.expanduser(text)
    if text.lower().startswith("model:") and not os.path.lexists(path):
        node = Node(excerpt(text), text.partition(":")[2])
        return _models(node, {"model": node}, base, {}, None)[0]
    lone = os.path.exists(path) or len(text.split()) == 1 or _revision(text, base)
    if text and lone and (entry := _folder_or_file(text, base)):
        return entry
    if os.path.isfile(path):
        program = os.path.expanduser(text)
        return _command([program if os.path.isabs(program) else f"./{program}"], base)
    words = split_command(text)
    if len(words) > 1 or shutil.which(words[0]) or os.path.isfile(program_at(str(base / words[0]))):
        return _command(words, base)
    if is_path(text):
        return entry_at(path)
    if re.match(r"HEAD|@|.*[~^]\d*$", text):
        raise ValueError(
            f"is `{excerpt(text)}`. For a revision, write FOLDER@REVISION, as in .@HEAD~1"
        )
    raise ValueError(
        f"is `{excerpt(text)}`, which is not a house bot, a folder or a program."
        + (suggest(text.lower(), HOUSE) or f" The house bots are {', '.join(HOUSE)}")
    )


def read_limits(fields: dict[str, Node]) -> ResourceLimits:
    return ResourceLimits(
        memory=read_field(fields, "memory", size_in_bytes, None),
        processes=read_field(fields, "processes", partial(whole_number, most=100_000), None),
        disk=read_field(fields, "disk", size_in_bytes, None),
    )


def _from_git(fields: dict[str, Node], base: Path) -> Entry:
    url = fields["git"].read("git", str.strip)
    if os.path.isabs(url) or not re.match(r"[\w+.@-]+:", url):
        url = os.path.abspath(base / os.path.expanduser(url))
    ref = read_field(fields, "ref", str.strip, None)
    path = PurePosixPath(read_field(fields, "path", str.strip, "").strip("/"))
    name = path.name or re.split(r"[/:\\]", url.rstrip("/").removesuffix(".git").rstrip("/"))[-1]
    entry = _entry(Kind.GIT, url, name)
    return replace(entry, ref=ref, path="/".join(path.parts), run=read_command(fields, "run"))


def _from_pair(fields: dict[str, Node], base: Path, players: int) -> Entry:
    pair = fields["pair"]
    if players != 4:
        raise pair.error("a `pair` is a partnership, so it needs `rules: {players: 4}`")
    if not isinstance(pair.value, list) or len(pair.value) != 2:
        raise pair.error("`pair` must list two bots, such as [greedy, ./mybot]")
    for key, node in fields.items():
        if key not in ("pair", "name"):
            raise node.error(f"`{key}` belongs to one of the pair's bots, not to the pair")
    for member in pair.value:
        if {"pair", "sweep"} & set(member.keys):
            raise member.error("each of a `pair` must be a single bot")
    members = tuple(only_one(_from_node(member, base, players)) for member in pair.value)
    return replace(_entry(Kind.PAIR, "", "+".join(m.name for m in members)), members=members)


def _is_house(word: str, folder: Path) -> bool:
    """Return whether `run: WORD` is a house bot. `Expert` is not if the user has such a program."""
    if word in HOUSE or word.lower() not in HOUSE:
        return word in HOUSE
    return not shutil.which(word) and not (folder.is_dir() and word in os.listdir(folder))


def _from_run(fields: dict[str, Node], base: Path) -> Entry:
    given = read_field(fields, "dir", os.path.expanduser, "")
    folder = base / given
    words = read_command(fields, "run")
    written = fields["run"].value
    if len(words) == 1 and _is_house(words[0], folder):
        return _house(words[0].lower())
    if len(words) == 1 and (entry := _folder_or_file(words[0], folder)):
        is_program = not is_path(words[0]) and shutil.which(words[0])
        if not is_program or bot_yaml_in(Path(entry.place)):
            return entry
    if isinstance(written, str) and os.path.exists(folder / written) and len(words) > 1:
        return _folder_or_file(written, folder) or _command(words, folder)  # a path with spaces
    return (
        replace(_revision(given, base) or entry_at(folder), run=words)
        if "dir" in fields
        else _command(words, folder)
    )


def _from_node(node: Node, base: Path, players: int, more_keys: Sequence[str] = ()) -> list[Entry]:
    if not isinstance(node.value, dict):
        entry = node.read("bots entry", lambda text: _from_text(text, base))
        return [replace(entry, origin=f"{node.place}: `bots entry`")]
    fields = node.fields("a bot", (*_KEYS, *more_keys))
    if fields.keys() & MODEL_KEYS:
        return _models(node, fields, base, read_env(fields), read_name(fields))
    return [_from_fields(node, fields, base, players)]


def _from_fields(node: Node, fields: dict[str, Node], base: Path, players: int) -> Entry:
    for key in ("ref", "path"):
        if key in fields and "git" not in fields:
            raise fields[key].error(f"`{key}` goes with `git`")
    if "pair" in fields:
        entry = _from_pair(fields, base, players)
    elif "git" in fields:
        entry = _from_git(fields, base)
    elif "run" in fields:
        entry = _from_run(fields, base)
    elif "dir" in fields:
        folder = fields["dir"].read("dir", os.path.expanduser)
        entry = _revision(folder, base) or entry_at(base / folder)
    elif "name" in fields and str(fields["name"].value).lower() in HOUSE:
        entry = _house(str(fields["name"].value).lower())
    else:
        raise node.error("this bot needs `run`, the command that starts it")
    key = next(key for key in ("git", "dir", "run", "pair", "name") if key in fields)
    return replace(
        entry,
        name=read_name(fields) or entry.name,
        named="name" in fields,
        build=read_command(fields, "build"),
        env=read_env(fields),
        limits=read_limits(fields),
        origin=f"{fields[key].place}: `{key}`",
    )


def _matches(pattern: str, base: Path, origin: str) -> list[Entry]:
    found = map(entry_at, matching(pattern, base))
    return [replace(entry, named=True, matched_in=base, origin=origin) for entry in found]


def read_entries(
    node: Node, base: Path, players: int, more_keys: Sequence[str] = ()
) -> list[Entry]:
    """Return the entries of one item under `bots`: one, or all that a pattern matches."""
    if isinstance(node.value, str) and is_pattern(node.value, base):
        return _matches(node.value, base, f"{node.place}: `bots entry`")
    return _from_node(node, base, players, more_keys)


def _from_argument(text: str) -> list[Entry]:
    if re.match(r"\{\s*\w+:", text):
        return _from_node(parse_yaml(text, Path("the bot")), Path(), players=2)
    try:
        return [_from_text(text, Path())]
    except ValueError as error:
        raise BadInput(f"the bot {error}") from None


def entry_of_argument(text: str) -> Entry:
    """Parse a BOT on the command line. It may be written as in a config, such as {git: URL}."""
    return only_one(_from_argument(text))


def entries_of_argument(text: str) -> list[Entry]:
    """Return the entry of a BOT on the command line, or all that a pattern there matches."""
    if is_pattern(text, Path()) and not _revision(text, Path()):
        return _matches(text, Path(), "the bot")
    return _from_argument(text)
