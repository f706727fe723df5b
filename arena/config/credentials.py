"""This module keeps a bot's keys and passwords out of the files that a run writes."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from arena.config.botyaml import from_folder
from arena.config.naming import is_secret
from arena.errors import BadInput
from referee.match import BotSpec

_WITHHELD = "(withheld)"


def without_secrets(bot: BotSpec) -> BotSpec:
    env = {name: _WITHHELD if is_secret(name) else value for name, value in bot.env.items()}
    return replace(bot, env=env)


def with_secrets(bot: BotSpec) -> BotSpec:
    """Fill in what was withheld, from the bot's `bot.yaml` or else from the environment."""
    if _WITHHELD not in bot.env.values():
        return bot
    known = dict(os.environ)
    with suppress(BadInput, ValueError):
        known |= from_folder(Path(bot.dir)).env
    env = dict(bot.env)
    for name in (name for name, value in bot.env.items() if value == _WITHHELD):
        if name not in known:
            raise BadInput(
                f"{bot.name} needs {name}, which is never stored. Export it, and try again"
            )
        env[name] = known[name]
    return replace(bot, env=env)
