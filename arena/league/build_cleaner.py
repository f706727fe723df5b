"""Delete the builds that a league no longer needs, and can make again."""

from collections.abc import Callable, Collection

import trio

from arena.league.core import events
from arena.league.core.entrants import Entrant
from arena.league.entry_store import EntryStore
from arena.league.folder import LeagueFolder
from arena.league.owner import StateOwner
from referee.processes.system import remove_folder


class BuildCleaner:
    def __init__(
        self,
        folder: LeagueFolder,
        owner: StateOwner,
        entry_store: EntryStore,
        in_use: Callable[[], Collection[tuple[str, str | None]]],
    ) -> None:
        """Clean up for this league.

        `in_use` lists the name and version of each bot that may be in a game.
        """
        self._folder = folder
        self._owner = owner
        self._league = owner.league
        self._entry_store = entry_store
        self._in_use = in_use

    async def clear_leftovers(self) -> None:
        """Delete what a stop left half built or half deleted. No check may be under way."""
        for entrant in self._league.record.entrants:
            for version in entrant.versions:
                if not version.built and self._entry_store.can_restore(entrant, version):
                    await self._delete(entrant, version.id)

    async def delete_spare_builds(self) -> None:
        for entrant in list(self._league.record.entrants):
            spare = [
                version.id
                for version in self._league.spare_builds(entrant)
                if self._entry_store.can_restore(entrant, version)
                and (entrant.name, version.id) not in self._in_use()
            ]
            if spare:
                await self._drop(entrant, spare)

    async def _drop(self, entrant: Entrant, versions: list[str]) -> None:
        async with self._entry_store.lock(entrant):  # so that none is laid out again meanwhile
            await self._owner.ask(events.BuildsDropped(entrant.key, versions))
            for version in entrant.versions:
                if version.id in versions and not version.built:
                    await self._delete(entrant, version.id)

    async def _delete(self, entrant: Entrant, version: str) -> None:
        if (copy := self._folder.copy_of(entrant, version)).exists():
            await trio.to_thread.run_sync(remove_folder, copy)
