"""Read a bot's `bot.yaml`, whose keys a config's entry may have too."""

import os
import re
import shlex
from pathlib import Path

from arena.config.models import MODEL_KEYS, money
from arena.config.naming import MAX_NAME
from arena.config.values import seconds
from arena.config.yamlfile import Node, read_field, read_yaml
from referee.formats.text import excerpt
from referee.match.settings import PYTHON, BotSpec

BOT_KEYS = ("name", "run", "build", "env")
_SPACES = " \t\r\n\xa0\u2007\u2009\u202f"  # a command pasted from a page may have any of them
# Before a letter, a digit or a dot, a backslash escapes nothing. It is part of a Windows path.
_BACKSLASHES = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|(?P<separator>\\)(?=[\w.])|\\.""")


def _escaped(found: re.Match[str]) -> str:
    return "\\\\" if found["separator"] else found[0]


def split_command(text: str) -> list[str]:
    """Split a command into words, or raise `ValueError` with the end of a sentence."""
    lexer = shlex.shlex(_BACKSLASHES.sub(_escaped, text), posix=True)
    lexer.whitespace = _SPACES
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise ValueError(f"cannot be split into words: {str(error).lower()}") from None
    if not words or not words[0]:
        raise ValueError("names no program")
    if shell := {"&&", "||", "|", ";", ">", "2>", "<"}.intersection(text.split()) & set(words):
        working = excerpt(shlex.join(["sh", "-c", text]), 400)
        raise ValueError(f"holds `{min(shell)}`, but no shell is used. Write it as: {working}")
    return words


def _word(node: Node, what: str) -> str:
    if isinstance(node.value, dict) and [key.value for key in node.value] == ["python"]:
        return PYTHON  # unquoted in a list, YAML reads it as a set of keys
    return node.read(what, str)


def read_command(fields: dict[str, Node], key: str) -> list[str]:
    """Return the words of `run` or `build`, or none if it is not given."""
    if not (node := fields.get(key)):
        return []
    if not isinstance(node.value, list):
        return node.read(key, split_command)
    words = [_word(word, key) for word in node.value]
    if not words or not words[0]:
        raise node.error(f"`{key}` names no program")
    return words


def _name(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_NAME:
        raise ValueError(f"must have 1 to {MAX_NAME} characters")
    return text.strip()


def read_name(fields: dict[str, Node]) -> str | None:
    return fields["name"].read("name", _name) if "name" in fields else None


def read_env(fields: dict[str, Node]) -> dict[str, str]:
    env = {}
    for name, (key, value) in fields["env"].pairs("`env`").items() if "env" in fields else ():
        if not name or "=" in name:
            raise key.error(f"`{excerpt(name)}` cannot be the name of a variable")
        env[name] = value.read(name, str)
    return env


def is_bot_yaml(name: str) -> bool:
    return name.lower() in ("bot.yaml", "bot.yml")


def bot_yaml_in(folder: Path) -> Path | None:
    """Return the folder's `bot.yaml`, in whatever letter case and with either ending."""
    names = filter(is_bot_yaml, os.listdir(folder) if os.path.isdir(folder) else ())
    name = min(names, key=lambda name: (name != "bot.yaml", name), default=None)
    return folder / name if name else None


def _read(file: Path) -> tuple[Node, dict[str, Node]]:
    top = read_yaml(file)
    return top, top.fields("a bot.yaml", (*BOT_KEYS, "move_time", *MODEL_KEYS))


def model_yaml_in(folder: Path) -> tuple[Node, dict[str, Node]] | None:
    """Return a folder's `bot.yaml` with its fields, if that enters a language model."""
    if file := bot_yaml_in(folder):
        top, fields = _read(file)
        if fields.keys() & MODEL_KEYS:
            return top, fields
    return None


def budget_in(folder: Path) -> float | None:
    _, fields = model_yaml_in(folder) or (None, {})
    return read_field(fields, "budget", money, None)


def from_folder(folder: Path) -> BotSpec:
    """Return the program that a folder's `bot.yaml` describes. Raises `ValueError` if it has none.

    This reads strangers' files too, so it refuses a model, whose server would be sent your key.
    """
    if not (file := bot_yaml_in(folder)):
        near = next((path.name for path in folder.glob("[Bb]ot.y*ml?*")), None)
        remedy = f"{near} is likely meant for it" if near else "`arena new` makes one"
        raise ValueError(f"is the folder {folder}, which has no bot.yaml; {remedy}")
    top, fields = _read(file)
    if keys := [key for key in MODEL_KEYS if key in fields]:
        raise fields[keys[0]].error(
            f"`{keys[0]}` is refused in a bot.yaml that may be somebody else's, as is that of an"
            " archive, a repository, a pattern or a league's entry. Type the model into the config"
        )
    if "run" not in fields:
        raise top.error("`run` is missing: it is the command that starts the bot")
    folder = folder.resolve()
    return BotSpec(
        name=read_name(fields) or folder.name,
        run=read_command(fields, "run"),
        dir=str(folder),
        build=read_command(fields, "build"),
        env=read_env(fields),
        kind="folder",
        move_time=read_field(fields, "move_time", seconds, None),
    )
