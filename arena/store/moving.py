"""Find a run's bots again, after the project that holds them has been moved."""

import os
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import msgspec

from arena.store.plan import Plan
from referee.match.settings import BotSpec


def follow_move(plan: Plan, folder: Path) -> None:
    """Change the plan's paths, if a bot is no longer where it was."""
    for bot in plan.members:
        if os.path.isdir(bot.dir):
            continue
        if found := next(_places(bot, plan.home, folder.resolve()), None):
            old = Path(bot.dir)
            while old.name == found.name and old.name:
                old = old.parent
                found = found.parent
            _rewrite(plan, old, found)


def _places(bot: BotSpec, home: str | None, folder: Path) -> Iterator[Path]:
    """Yield the places where the bot may be, now that the run has moved to `folder`."""
    if home:
        place = Path(os.path.normpath(folder / os.path.relpath(bot.dir, home)))
        named = _holds(place, bot) or not any("." in os.path.basename(word) for word in bot.run[1:])
        if place.is_dir() and named and folder != Path(home):
            yield place
    else:  # the first release kept no `home`, so look above the run for the end of the bot's path
        parts = Path(bot.dir).parts
        for start, above in product(range(1, len(parts) + 1), folder.parents):
            if _holds(place := above.joinpath(*parts[start:]), bot):
                yield place


def _holds(place: Path, bot: BotSpec) -> bool:
    files = ["bot.yaml"] if bot.kind in ("folder", "model") else [*bot.run, *bot.build]
    inside = (file.removeprefix(bot.dir + os.sep) for file in files)
    return any(not os.path.isabs(file) and os.path.isfile(place / file) for file in inside)


def _rewrite(plan: Plan, old: Path, new: Path) -> None:
    def moved(word: str) -> str:
        if Path(word).is_relative_to(old) and not os.path.lexists(word):
            place = new / Path(word).relative_to(old)
            return str(place) if os.path.lexists(place) else word
        return word

    def move(bot: BotSpec) -> BotSpec:
        run = list(map(moved, bot.run))
        build = list(map(moved, bot.build))
        env = {name: moved(value) for name, value in bot.env.items()}
        return msgspec.structs.replace(bot, dir=moved(bot.dir), run=run, build=build, env=env)

    plan.bots = [bot.with_each(move) for bot in plan.bots]
    if sandbox := plan.settings.sandbox:
        sandbox = msgspec.structs.replace(sandbox, hidden=list(map(moved, sandbox.hidden)))
        plan.settings = msgspec.structs.replace(plan.settings, sandbox=sandbox)
