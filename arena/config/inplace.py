"""Resolve an entry to a bot that plays from where it lies, as in a run."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import replace

from arena.config.botyaml import from_folder
from arena.config.entry import Entry, Kind, entry_of_argument, only_one, with_models
from arena.config.naming import MAX_NAME, by_module, command_name, disambiguate, numbered
from referee.formats.text import excerpt
from referee.match.settings import BotSpec

Resolver: TypeAlias = Callable[[Entry], BotSpec]


def _command(words: list[str], folder: Path, shares_dir: bool = True) -> BotSpec:
    name = command_name(words, folder)
    return BotSpec(name, words, str(folder.resolve()), shares_dir=shares_dir)


def _own_spec(entry: Entry, resolve: Resolver) -> BotSpec:
    """Return the bot as it is before the config's overrides, or raise `ValueError`."""
    place = Path(entry.place)
    if entry.kind is Kind.HOUSE:
        return BotSpec(entry.place, entry.run, "/", kind="house")
    if entry.kind is Kind.MODEL:
        bot = BotSpec(entry.name, entry.run, entry.place, kind="model")
        return replace(bot, move_time=entry.move_time, model=entry.model)
    if entry.kind is Kind.PAIR:
        first, second = map(resolve, entry.members)
        return replace(first, name=f"{first.name}+{second.name}"[:MAX_NAME], partner=second)
    if not os.path.exists(place):
        raise ValueError(f"is {excerpt(entry.place)}, and there is no folder or file there")
    if entry.kind is Kind.COMMAND:
        return _command(entry.run, place)
    if entry.kind is not Kind.FILE:
        return _command(entry.run, place, shares_dir=False) if entry.run else from_folder(place)
    if not entry.matched_in:
        raise ValueError(f"is the file {place}, which cannot play from where it lies")
    program = Path(os.path.relpath(place, entry.matched_in)).as_posix()
    return _command([f"./{program}"], entry.matched_in)


def in_place(entry: Entry, resolve: Resolver | None = None) -> BotSpec:
    """Return the bot of a house name, a folder or a command. A pair's members go to `resolve`."""
    entry = only_one(with_models(entry))
    try:
        own = _own_spec(entry, resolve or in_place)
    except ValueError as error:
        raise entry.error(error) from None
    return replace(
        own,
        name=entry.name if entry.named else own.name,
        build=entry.build or own.build,
        env=own.env | entry.env,
        limits=entry.limits.or_else(own.limits),
        move_time=None if entry.matched_in else own.move_time,  # a pattern may find anybody's
    )


def from_argument(text: str, resolve: Resolver = in_place) -> BotSpec:
    """Resolve a BOT on the command line."""
    return resolve(entry_of_argument(text))


def from_arguments(
    texts: Sequence[str], taken: Sequence[str] = (), resolve: Resolver = in_place
) -> list[BotSpec]:
    """Resolve several BOTs, with names that differ from each other and from those `taken`."""
    return by_module(
        numbered(disambiguate([from_argument(text, resolve) for text in texts]), taken)
    )
