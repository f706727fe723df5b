"""Carrying out the organiser's orders."""

import trio

from arena.config import Kind
from arena.entries import InvalidEntry
from arena.errors import BadInput, suggest
from arena.league.core import Arrival, Entrant, League, events
from arena.league.intake import Intake
from arena.league.orders import Admit, Order, Retry, Withdraw
from arena.league.owner import Owner
from arena.league.watcher import EntryWatcher
from referee.formats import excerpt


def _find(league: League, name: str) -> Entrant | None:
    wanted = name.strip().casefold()
    return next((e for e in league.record.entrants if e.listing.name.casefold() == wanted), None)


def entrant_named(league: League, name: str) -> Entrant:
    if not (entrant := _find(league, name)):
        names = (each.listing.name for each in league.record.entrants)
        raise BadInput(f"no entrant is named `{excerpt(name)}`.{suggest(name, names)}")
    return entrant


class Organiser:
    def __init__(self, owner: Owner, intake: Intake, watcher: EntryWatcher) -> None:
        self._owner, self._league = owner, owner.league
        self._intake, self._watcher = intake, watcher

    async def carry_out(self, order: Order) -> str:
        """Give a sentence on what has been done. Raises `ArenaError`."""
        match order:
            case Retry():
                await self._owner.ask(events.Retried())
                if self._league.final:
                    return "The final has begun, so no entry is checked again."
                return "Broken entries are checked again."
            case Withdraw(name):
                entrant = entrant_named(self._league, name)
                await self._owner.ask(events.Withdrawn(entrant.key))
                return f"{entrant.listing.name} is withdrawn."
            case Admit(name):
                return await self._admit(name)

    async def _admit(self, name: str) -> str:
        commit = ""
        if "@" in name and not _find(self._league, name):
            name, _, commit = name.rpartition("@")
        entrant = entrant_named(self._league, name)
        while self._watcher.is_reading(entrant):
            await trio.sleep(0.05)
        async with self._intake.lock(entrant):
            arrival = await self._copy_commit(entrant, commit) if commit else None
            news = await self._owner.ask(events.Admitted(entrant.key, arrival))
        if not news:
            return f"That entry of {entrant.listing.name}'s counts already."
        return f"{entrant.listing.name}'s entry is admitted, and counts if it passes its check."

    async def _copy_commit(self, entrant: Entrant, commit: str) -> Arrival:
        entry, name = self._watcher.entries.get(entrant.key), entrant.listing.name
        if not entry or entry.kind is not Kind.GIT:
            raise BadInput(f"{name} is not entered as a repository, so it has no commits")
        try:
            return await trio.to_thread.run_sync(self._watcher.commit_of, entrant, commit)
        except InvalidEntry as error:
            raise BadInput(f"{name}@{excerpt(commit)} cannot be admitted: {error}") from None
