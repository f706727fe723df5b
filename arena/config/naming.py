"""Give default names to bots that would otherwise share one."""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from referee.match.credentials import without_credentials
from referee.match.settings import BotSpec

MAX_NAME = 100
_SECRET = re.compile(r"(?i)(.*_)?(API_?KEY|ACCESS_KEY|SECRET(_KEY)?|PASSWORD|TOKEN)")


def is_secret(variable: str) -> bool:
    """Return whether a variable's name shows that it holds a key or a password."""
    return bool(_SECRET.fullmatch(variable))


def disambiguate(bots: Sequence[BotSpec], fixed: Collection[int] = ()) -> list[BotSpec]:
    """Rename bots that share a name by what differs, except those at `fixed` indexes."""
    named = list(bots)
    alike: dict[str, list[int]] = defaultdict(list)
    for place, bot in enumerate(bots):
        alike[bot.name.casefold()].append(place)
    for places in alike.values():
        if len(places) > 1:
            for place, name in zip(places, _by_difference([bots[n] for n in places]), strict=True):
                if place not in fixed:
                    named[place] = replace(bots[place], name=name[-MAX_NAME:])
    return named


def numbered(bots: Iterable[BotSpec], taken: Iterable[str] = ()) -> list[BotSpec]:
    """Add a number to any name that is still shared."""
    used = {name.casefold() for name in taken}
    named = []
    for bot in bots:
        names = chain([bot.name], (f"{bot.name}-{number}" for number in itertools.count(2)))
        name = next(each for each in names if each.casefold() not in used)
        used.add(name.casefold())
        named.append(replace(bot, name=name))
    return named


def by_module(bots: Sequence[BotSpec], fixed: Collection[int] = ()) -> list[BotSpec]:
    """Name each bot that is named after an interpreter by the module that it runs with `-m`.

    Its cards are still drawn from its first name, so that a seed gives the cards that it always
    has. Those at `fixed` places keep their names.
    """
    names = {bot.name.casefold() for bot in bots}
    named = []
    for place, bot in enumerate(bots):
        name = None if place in fixed else _module_name(bot)
        if name and name.casefold() not in names:
            names.add(name.casefold())
            named.append(replace(bot, name=name, seed_name=bot.name))
        else:
            named.append(bot)
    return named


def _module_name(bot: BotSpec) -> str | None:
    return module_name(bot.name, bot.run) if bot.kind == "command" and not bot.partner else None


def module_name(name: str, run: Sequence[str]) -> str | None:
    """Return the module that a command runs with `-m`, if its `name` is only its interpreter's."""
    if "-m" not in run[1:-1]:
        return None
    interpreter = Path(run[0]).stem.strip("{}")
    module = run[run.index("-m") + 1]
    default_name = rf"{re.escape(interpreter)}(-{re.escape(module)})?([- ].*)?"
    if not (found := re.fullmatch(default_name, name)):
        return None
    last = module.removesuffix(".__main__").rpartition(".")[2]
    return (last + (found[2] or ""))[:MAX_NAME]


def _by_difference(bots: list[BotSpec]) -> list[str]:
    places = [_place(bot).parts for bot in bots]
    depth = next(
        depth
        for depth in itertools.count(1)
        if len({parts[-depth:] for parts in places}) == len(set(places))
    )
    settings = [_settings(bot) for bot in bots]
    names = []
    for bot, parts, own in zip(bots, places, settings, strict=True):
        name = bot.name
        if len(set(places)) > 1 and bot.has_files and not bot.origin:
            name = "/".join(parts[-depth:])
            if bot.kind == "command" and depth > 1:
                name = name.removesuffix(Path(name).suffix)
        extra = [word for word in own if not all(word in other for other in settings)]
        if bot.origin and bot.origin.commit and len(set(places)) > 1:
            name += f"@{bot.origin.commit[:7]}"
        names.append("-".join([name, *(word.strip("-{}") for word in extra)]))
    return names


def command_name(words: Sequence[str], folder: Path) -> str:
    """Return the default name of a bot that is entered as a command."""
    return Path(main_file(words, folder)).stem.strip("{}")[:MAX_NAME] or "bot"


def main_file(words: Sequence[str], folder: Path) -> str:
    """Return the word of a command that is the bot itself: its script, or else its program."""
    return next((word for word in words[1:] if os.path.isfile(folder / word)), words[0])


def _place(bot: BotSpec) -> Path:
    folder = Path(bot.dir)
    if bot.kind != "command":
        return folder
    return Path(os.path.normpath(folder / main_file(bot.run, folder)))


def _settings(bot: BotSpec) -> list[str]:
    variables = [f"{name}={value}" for name, value in bot.env.items() if not is_secret(name)]
    itself = main_file(bot.run, Path(bot.dir))
    words = [word for word in bot.run if word != itself] if bot.kind == "command" else []
    shown = [os.path.basename(word) for word in words if without_credentials(word, bot) == word]
    return shown + [each for each in variables if without_credentials(each, bot) == each]
