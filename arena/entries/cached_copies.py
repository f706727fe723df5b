"""Cache copies of the revisions, archives and lone files that play in runs."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace
from platformdirs import user_cache_path

from arena.config.entry import Entry, Kind
from arena.config.inplace import in_place
from arena.entries.failures import InvalidEntry
from arena.entries.missing_parts import missing_from
from arena.entries.snapshots import Snapshot, snapshot
from arena.entries.sources import source_of
from referee.match.settings import BotSpec, Origin
from referee.processes.system import is_executable


def origin_of(entry: Entry, copy: Snapshot) -> Origin:
    revision = copy.revision
    notes = [part.advice for part in missing_from(copy.bot, copy.folder, copy.submodules)]
    return Origin(
        place=entry.place,
        path=entry.path,
        in_work_tree=entry.in_work_tree,
        run=entry.run,
        commit=revision.commit if revision else None,
        version=copy.version,
        notes=[*notes, *([revision.warning] if revision and revision.warning else [])],
        foreign=entry.is_foreign,
    )


def _cached_copy(entry: Entry) -> BotSpec:
    cache = user_cache_path("cribbage-arena").resolve() / "bots"
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".new-", dir=cache) as scratch:
        copy = snapshot(source_of(entry), Path(scratch, "bot"))
        origin = origin_of(entry, copy)
        if not (cache / copy.version).exists():
            with suppress(OSError):  # another command has just kept the same files
                Path(copy.bot.dir).rename(cache / copy.version)
    return replace(copy.bot, dir=str(cache / copy.version), origin=origin)


def resolve(entry: Entry) -> BotSpec:
    """Return the bot of any entry.

    A folder plays from where it lies, and anything else from a copy.
    """
    is_program = entry.matched_in and is_executable(entry.place) and not entry.is_archive
    if entry.kind is not Kind.GIT and (entry.kind is not Kind.FILE or is_program):
        return in_place(entry, resolve)
    try:
        return _cached_copy(entry)
    except InvalidEntry as error:
        fix = error.problem.fix
        raise entry.error(f"cannot be taken in as {entry.name}: {error}. {fix}") from None


def restore(bot: BotSpec) -> BotSpec:
    """Return a run's bot, copied again from the same commit or file if its copy has gone."""
    if not (origin := bot.origin) or os.path.isdir(bot.dir):
        return bot
    entry = Entry(
        Kind.GIT if origin.commit else Kind.FILE,
        origin.place,
        bot.name,
        run=origin.run,
        ref=origin.commit,
        path=origin.path,
        in_work_tree=origin.in_work_tree,
        origin="the copy of a bot has gone, and it",
    )
    again = resolve(entry)
    assert again.origin
    # A commit cannot have changed. A file that has shows as a change of version.
    return replace(bot, dir=again.dir, origin=origin if origin.commit else again.origin)
