"""Keep all that might be a secret out of a bot's stored commands and variables.

A folder holds only what is plainly safe. What a `bot.yaml` says is read from there again, and
anything else waits in the user's `Vault`.
"""

import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from arena.config.botyaml import from_folder, model_yaml_in, read_env
from arena.config.models import MODEL_COMMAND
from arena.config.naming import is_secret
from arena.errors import BadInput
from arena.store.vault import Vault
from referee.match.settings import PYTHON, BotSpec

_AS_IN_YAML = ["(as in bot.yaml)"]
_KEPT_NOWHERE = "(withheld)"
_SAFE = re.compile(
    r"""(?x)
    | [-+]? \d{1,3} 0* | [-+]? \d{0,6} \. \d+ (e [-+]? \d+)?   # numbers, unless they could be a PIN
    | (?i: true | false | yes | no | on | off )
    | -[A-Za-z]\d? | --[a-z]+ (-[a-z]+)*                        # the names of flags
    """
)


def is_safe(text: str, folder: str) -> bool:
    """Return whether a word or a value is plainly no secret: a number, a flag or a file."""
    flag, _, value = text.partition("=")
    if flag.startswith("--") and value:
        return is_safe(flag, folder) and is_safe(value, folder)
    is_file = os.path.lexists(os.path.join(folder, text))
    return is_file or text == PYTHON or bool(_SAFE.fullmatch(text))


def with_each_text(bot: BotSpec, change: Callable[[str], str]) -> BotSpec:
    """Make the same change to each word of a bot's commands, and to each variable's value."""
    return replace(
        bot,
        run=list(map(change, bot.run)),
        build=list(map(change, bot.build)),
        env={name: change(value) for name, value in bot.env.items()},
    )


def _as_in_yaml(bot: BotSpec) -> BotSpec:
    """Return a bot as its `bot.yaml` has it now. Of a model, only the variables may change."""
    if bot.model and (found := model_yaml_in(Path(bot.dir))):
        return replace(bot, run=MODEL_COMMAND, env=read_env(found[1]))
    return from_folder(Path(bot.dir))


def _own_yaml(bot: BotSpec) -> BotSpec | None:
    if bot.kind in ("folder", "model"):
        with suppress(BadInput, ValueError):
            return _as_in_yaml(bot)
    return None


def _without_yaml(bot: BotSpec, fixed: Collection[str]) -> BotSpec:
    """Leave only what the config has set over the bot's `bot.yaml`."""
    if not (own := _own_yaml(bot)) or own.run != bot.run:
        return bot
    env = {n: value for n, value in bot.env.items() if n in fixed or value != own.env.get(n)}
    return replace(bot, run=_AS_IN_YAML, build=[] if bot.build == own.build else bot.build, env=env)


def _withhold_member(bot: BotSpec, vault: Vault, fixed: Collection[str]) -> BotSpec:
    named = bot.variables_in_name
    bot = _without_yaml(bot, [*fixed, *named])

    def value_of(text: str) -> str:
        return text if is_safe(text, bot.dir) else vault.deposit(text)

    def command_of(words: list[str]) -> list[str]:
        stored = words[:1]
        for before, word in pairwise(words):
            is_module = before == "-m" and word.replace(".", "").isidentifier()
            stored.append(word if is_module else value_of(word))
        return stored

    env = {}
    for name, value in bot.env.items():
        if is_secret(name) or (bot.model and name == bot.model.key_env):
            env[name] = _KEPT_NOWHERE
        else:
            env[name] = value if name in named else value_of(value)
    if origin := bot.origin:
        is_plain = os.path.isabs(origin.place) or not re.search("//(?!git@).*@|[?]", origin.place)
        place = origin.place if is_plain else vault.deposit(origin.place)
        origin = replace(origin, place=place, run=command_of(origin.run))
    run = command_of(bot.run) if bot.has_files else bot.run
    return replace(bot, run=run, build=command_of(bot.build), env=env, origin=origin)


def withhold(bot: BotSpec, vault: Vault, fixed: Collection[str] = ()) -> BotSpec:
    """Return a bot as it may be stored. Its `fixed` variables do not follow its `bot.yaml`."""
    return bot.with_each(lambda member: _withhold_member(member, vault, fixed))


def _recall_member(bot: BotSpec, vault: Vault) -> BotSpec:
    def recalled(text: str) -> str:
        if (value := vault.look_up(text)) is None:
            raise BadInput(
                f"a part of {bot.name}'s command or address might be a secret, so only the machine"
                f" that began this has it. Copy the folder {vault.folder} from there"
            )
        return value

    env = {}
    for name, stored in bot.env.items():
        value = None if stored == _KEPT_NOWHERE else vault.look_up(stored)
        if value is None and stored == _KEPT_NOWHERE and (own := _own_yaml(bot)):
            value = own.env.get(name) if bot.run != _AS_IN_YAML else None  # as older runs need
        if value is None and name not in os.environ:
            raise BadInput(
                f"{bot.name} needs {name}, which no folder stores. Export it, and try again"
            )
        env[name] = os.environ[name] if value is None else value
    if origin := bot.origin:
        origin = replace(origin, place=recalled(origin.place), run=list(map(recalled, origin.run)))
    run = list(map(recalled, bot.run))
    return replace(bot, run=run, build=list(map(recalled, bot.build)), env=env, origin=origin)


def recall(bot: BotSpec, vault: Vault) -> BotSpec:
    """Fill in the values that were withheld from a stored bot. Raises `BadInput`."""
    return bot.with_each(lambda member: _recall_member(member, vault))


def _with_own_yaml(bot: BotSpec) -> BotSpec:
    if bot.run != _AS_IN_YAML:
        return bot
    try:
        own = _as_in_yaml(bot)
    except ValueError as error:
        raise BadInput(f"{bot.name} {error}") from None
    return replace(bot, run=own.run, build=bot.build or own.build, env=own.env | bot.env)


def with_yaml(bot: BotSpec) -> BotSpec:
    """Fill in what a stored bot's `bot.yaml` says now. Raises `BadInput`."""
    return bot.with_each(_with_own_yaml)


def overridden_variables(bot: BotSpec) -> list[str]:
    """List the variables to which a bot's `bot.yaml` gives a value that is not in use."""
    own = _own_yaml(bot)
    return [name for name, value in own.env.items() if bot.env.get(name) != value] if own else []
