"""The ways to name a bot: a house name, a folder with a `bot.yaml`, or a command."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.config.naming import MAX_NAME, main_file, numbered, tell_apart
from arena.config.patterns import matching
from arena.config.values import size_in_bytes
from arena.config.yamlfile import Node, read_yaml
from arena.errors import BadInput, suggest
from bots.house import HOUSE
from referee.formats import excerpt
from referee.match import PYTHON, Entrant

_FOLDER_KEYS = ("name", "run", "build", "env")
ENTRY_KEYS = (*_FOLDER_KEYS, "dir", "memory", "pair")


def house(name: str) -> Entrant:
    # -P keeps a user's own `bots` package from shadowing ours.
    return Entrant(name, [PYTHON, "-P", "-m", "bots", name], "/", kind="house")


def _name(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_NAME:
        raise ValueError(f"must have 1 to {MAX_NAME} characters")
    return text.strip()


def _split(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise ValueError(f"cannot be split into words: {str(error).lower()}") from None
    if not words or not words[0]:
        raise ValueError("names no program")
    if shell := {"&&", "||", "|", ";", ">", "2>", "<"}.intersection(text.split()) & set(words):
        raise ValueError(f"holds `{min(shell)}`, but no shell is used: write sh -c '...' for one")
    return words


def _word(node: Node, what: str) -> str:
    if isinstance(node.value, dict) and [key.value for key in node.value] == ["python"]:
        return PYTHON  # unquoted in a list, YAML reads it as a set of keys
    return node.read(what, str)


def read_command(node: Node, what: str) -> list[str]:
    if not isinstance(node.value, list):
        return node.read(what, _split)
    words = [_word(word, what) for word in node.value]
    if not words or not words[0]:
        raise node.error(f"`{what}` names no program")
    return words


def with_fields(entrant: Entrant, fields: dict[str, Node]) -> Entrant:
    if "name" in fields:
        entrant = replace(entrant, name=fields["name"].read("name", _name))
    if "build" in fields:
        entrant = replace(entrant, build=read_command(fields["build"], "build"))
    if "memory" in fields:
        entrant = replace(entrant, memory=fields["memory"].read("memory", size_in_bytes))
    if "env" in fields:
        env = dict(entrant.env)
        for name, (key, value) in fields["env"].pairs("`env`").items():
            if not name or "=" in name:
                raise key.error(f"`{excerpt(name)}` cannot be the name of a variable")
            env[name] = value.read(name, str)
        entrant = replace(entrant, env=env)
    return entrant


def from_folder(folder: Path) -> Entrant:
    file = folder / "bot.yaml"
    if not os.path.isfile(file):
        raise ValueError(f"is the folder {folder}, which has no bot.yaml; `arena new` makes one")
    top = read_yaml(file)
    fields = top.fields("a bot.yaml", _FOLDER_KEYS)
    if "run" not in fields:
        raise top.error("`run` is missing: it is the command that starts the bot")
    folder = folder.resolve()
    entrant = Entrant(folder.name, read_command(fields["run"], "run"), str(folder), kind="folder")
    return with_fields(entrant, fields)


def _from_command(words: list[str], folder: Path) -> Entrant:
    name = Path(main_file(words, folder)).stem.strip("{}")[:MAX_NAME]
    return Entrant(name or "bot", words, str(folder.resolve()))


def _from_text(text: str, base: Path) -> Entrant:
    if text.strip().lower() in HOUSE:
        return house(text.strip().lower())
    path = base / os.path.expanduser(text)
    if path.name == "bot.yaml":
        path = path.parent
    if text and os.path.isdir(path):
        return from_folder(path)
    if os.path.isfile(path) and path.suffix.lower() == ".zip":
        raise ValueError(
            f"is the zip file {path}. Unpack it first: only `arena check` and `arena league`"
            " take one as it is"
        )
    if os.path.isfile(path):
        return _from_command([os.path.join(".", os.path.expanduser(text))], base)
    words = _split(text)
    if len(words) == 1 and not shutil.which(words[0]) and not os.path.isfile(base / words[0]):
        raise ValueError(
            f"is `{excerpt(text)}`, which is not a house bot, a folder or a program."
            + (suggest(text.lower(), HOUSE) or f" The house bots are {', '.join(HOUSE)}")
        )
    return _from_command(words, base)


def _is_program(word: str, folder: Path) -> bool:
    """Whether `run: Expert` names a bot of the user's own. In small letters it never does."""
    own = shutil.which(word) or word in os.listdir(folder)
    return word not in HOUSE and bool(own)


def from_argument(text: str) -> Entrant:
    """A BOT on the command line."""
    try:
        return _from_text(text, Path())
    except ValueError as error:
        raise BadInput(f"the bot {error}") from None


def from_arguments(texts: Sequence[str], taken: Sequence[str] = ()) -> list[Entrant]:
    """Several BOTs, with names that differ from each other and from those `taken`."""
    return numbered(tell_apart([from_argument(text) for text in texts]), taken)


def from_pattern(text: str, base: Path) -> list[Entrant]:
    """A folder is named by itself, whatever its `bot.yaml` says. Raises `ValueError`."""
    if not (paths := matching(text, base)):
        raise ValueError(f"is the pattern `{excerpt(text)}`, which matches no bot")
    return [
        replace(from_folder(path), name=path.name[:MAX_NAME])
        if path.is_dir()
        else _from_text(os.path.join(".", os.path.relpath(path, base)), base)
        for path in paths
    ]


def members_of_pair(fields: dict[str, Node], players: int) -> list[Node]:
    pair = fields["pair"]
    if players != 4:
        raise pair.error("a `pair` is a partnership, so it needs `rules: {players: 4}`")
    if not isinstance(pair.value, list) or len(pair.value) != 2:
        raise pair.error("`pair` must list two bots, such as [greedy, ./mybot]")
    for key in fields.keys() - {"pair", "name"}:
        raise fields[key].error(f"`{key}` belongs to one of the pair's bots, not to the pair")
    for member in pair.value:
        if {"pair", "sweep"} & set(member.keys):
            raise member.error("each of a `pair` must be a single bot")
    return pair.value


def from_config(node: Node, base: Path, players: int = 2) -> Entrant:
    """An entry under `bots`."""
    if not isinstance(node.value, dict):
        return node.read("bots entry", lambda text: _from_text(text, base))
    fields = node.fields("a bot", (*ENTRY_KEYS, "sweep"))
    if "pair" in fields:
        first, second = (from_config(each, base) for each in members_of_pair(fields, players))
        name = f"{first.name}+{second.name}"[:MAX_NAME]
        return with_fields(replace(first, name=name, partner=second), fields)
    folder = base
    if "dir" in fields:
        folder = base / fields["dir"].read("dir", os.path.expanduser)
        if not os.path.isdir(folder):
            raise fields["dir"].error(f"there is no folder {excerpt(str(folder))}")
    if "run" in fields:
        words = read_command(fields["run"], "run")
        if len(words) == 1 and words[0].lower() in HOUSE and not _is_program(words[0], folder):
            entrant = house(words[0].lower())
        elif len(words) == 1 and os.path.isfile(folder / words[0] / "bot.yaml"):
            entrant = from_folder(folder / words[0])
        else:
            entrant = _from_command(words, folder)
    elif "dir" in fields:
        entrant = fields["dir"].read("dir", lambda _: from_folder(folder))
    elif "name" in fields and str(fields["name"].value).lower() in HOUSE:
        entrant = house(str(fields["name"].value).lower())
    else:
        raise node.error("this bot needs `run`, the command that starts it")
    return with_fields(entrant, fields)
