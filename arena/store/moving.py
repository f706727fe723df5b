"""Find a run's bots again, after the project that holds them has been moved."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path, PureWindowsPath

import msgspec

from arena.store.plan import Plan
from arena.store.withheld import with_each_text
from referee.match.settings import BotSpec


def follow_move(plan: Plan, folder: Path) -> None:
    """Change the plan's paths, if a bot is no longer where it was."""
    moved = _new_paths(plan.bots, plan.home, folder)
    plan.bots = [bot.with_each(partial(_with_paths, moved)) for bot in plan.bots]
    if sandbox := plan.settings.sandbox:
        sandbox = msgspec.structs.replace(sandbox, hidden=list(map(moved, sandbox.hidden)))
        plan.settings = msgspec.structs.replace(plan.settings, sandbox=sandbox)


def found_again(bots: Sequence[BotSpec], folder: Path) -> list[BotSpec]:
    """Return the bots of a game folder, where they are now."""
    moved = _new_paths(bots, None, folder)
    return [bot.with_each(partial(_with_paths, moved)) for bot in bots]


def _as_here(word: str) -> str:
    """Spell another system's absolute path as one of this system's."""
    path = PureWindowsPath(word)
    if path.is_absolute() and not os.path.isabs(word):
        return "/" + path.as_posix().replace(":", "", 1)
    return word


def _with_paths(change: Callable[[str], str], bot: BotSpec) -> BotSpec:
    return msgspec.structs.replace(with_each_text(bot, change), dir=change(bot.dir))


def _new_paths(bots: Sequence[BotSpec], home: str | None, folder: Path) -> Callable[[str], str]:
    """Return a function that gives where a path is now, and leaves any other word as it is."""
    moves: list[tuple[Path, Path]] = []

    def moved(word: str) -> str:
        path = Path(_as_here(word))
        for old, new in moves:
            if path.is_relative_to(old) and not os.path.lexists(word):
                place = new / path.relative_to(old)
                if os.path.lexists(place):
                    return str(place)
        return word

    for member in [member for bot in bots for member in bot.members]:
        if os.path.isdir(moved(member.dir)):
            continue
        bot = _with_paths(_as_here, member)
        if found := next(_places(bot, home and _as_here(home), folder.resolve()), None):
            old = Path(bot.dir)
            while old.name == found.name and old.name:
                old = old.parent
                found = found.parent
            moves.append((old, found))
    return moved


def _places(bot: BotSpec, home: str | None, folder: Path) -> Iterator[Path]:
    """Yield the places where the bot may be, now that the run has moved to `folder`."""
    if home and Path(home).drive == Path(bot.dir).drive:
        place = Path(os.path.normpath(folder / os.path.relpath(bot.dir, home)))
        named = _holds(place, bot) or not any("." in os.path.basename(word) for word in bot.run[1:])
        if place.is_dir() and named and folder != Path(home):
            yield place
    else:  # with no `home`, look above the folder for the end of the bot's path
        parts = Path(bot.dir).parts
        for start, above in product(range(1, len(parts) + 1), folder.parents):
            if _holds(place := above.joinpath(*parts[start:]), bot):
                yield place


def _holds(place: Path, bot: BotSpec) -> bool:
    files = ["bot.yaml"] if bot.kind in ("folder", "model") else [*bot.run, *bot.build]
    inside = (file.removeprefix(bot.dir + os.sep) for file in files)
    return any(not os.path.isabs(file) and os.path.isfile(place / file) for file in inside)
