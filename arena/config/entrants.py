"""The ways to name a bot: a house name, a folder with a `bot.yaml`, or a command."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.config.naming import MAX_NAME, main_file, numbered, tell_apart
from arena.config.values import size_in_bytes
from arena.config.yamlfile import Node, read_yaml
from arena.errors import BadInput, suggest
from bots.house import HOUSE
from referee.formats import excerpt
from referee.match import PYTHON, Entrant

_FOLDER_KEYS = ("name", "run", "build", "env")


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


def _command(node: Node, what: str) -> list[str]:
    if not isinstance(node.value, list):
        return node.read(what, _split)
    words = [_word(word, what) for word in node.value]
    if not words or not words[0]:
        raise node.error(f"`{what}` names no program")
    return words


def _apply(entrant: Entrant, fields: dict[str, Node]) -> Entrant:
    if "name" in fields:
        entrant = replace(entrant, name=fields["name"].read("name", _name))
    if "build" in fields:
        entrant = replace(entrant, build=_command(fields["build"], "build"))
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


def _from_folder(folder: Path) -> Entrant:
    file = folder / "bot.yaml"
    if not os.path.isfile(file):
        raise ValueError(f"is the folder {folder}, which has no bot.yaml; `arena new` makes one")
    top = read_yaml(file)
    fields = top.fields("a bot.yaml", _FOLDER_KEYS)
    if "run" not in fields:
        raise top.error("`run` is missing: it is the command that starts the bot")
    folder = folder.resolve()
    entrant = Entrant(folder.name, _command(fields["run"], "run"), str(folder), kind="folder")
    return _apply(entrant, fields)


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
        return _from_folder(path)
    if os.path.isfile(path):
        return _from_command([os.path.join(".", os.path.expanduser(text))], base)
    words = _split(text)
    if len(words) == 1 and not shutil.which(words[0]) and not os.path.isfile(base / words[0]):
        raise ValueError(
            f"is `{excerpt(text)}`, which is not a house bot, a folder or a program."
            + (suggest(text.lower(), HOUSE) or f" The house bots are {', '.join(HOUSE)}")
        )
    return _from_command(words, base)


def from_argument(text: str) -> Entrant:
    """A BOT on the command line."""
    try:
        return _from_text(text, Path())
    except ValueError as error:
        raise BadInput(f"the bot {error}") from None


def from_arguments(texts: Sequence[str], taken: Sequence[str] = ()) -> list[Entrant]:
    """Several BOTs, with names that differ from each other and from those `taken`."""
    return numbered(tell_apart([from_argument(text) for text in texts]), taken)


def from_config(node: Node, base: Path) -> Entrant:
    """An entry under `bots`."""
    if not isinstance(node.value, dict):
        return node.read("bots entry", lambda text: _from_text(text, base))
    fields = node.fields("a bot", (*_FOLDER_KEYS, "dir", "memory"))
    folder = base
    if "dir" in fields:
        folder = base / fields["dir"].read("dir", os.path.expanduser)
        if not os.path.isdir(folder):
            raise fields["dir"].error(f"there is no folder {excerpt(str(folder))}")
    if "run" in fields:
        words = _command(fields["run"], "run")
        if len(words) == 1 and words[0] in HOUSE:
            entrant = house(words[0])
        elif len(words) == 1 and os.path.isfile(folder / words[0] / "bot.yaml"):
            entrant = _from_folder(folder / words[0])
        else:
            entrant = _from_command(words, folder)
    elif "dir" in fields:
        entrant = fields["dir"].read("dir", lambda _: _from_folder(folder))
    elif "name" in fields and fields["name"].value in list(HOUSE):
        entrant = house(str(fields["name"].value))
    else:
        raise node.error("this bot needs `run`, the command that starts it")
    return _apply(entrant, fields)
