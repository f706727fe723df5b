"""Carry out the organiser's orders."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

import trio

from arena.config.classlist import plain_id
from arena.config.entry import Kind
from arena.entries.failures import InvalidEntry
from arena.errors import BadInput, suggest
from arena.league.core import events
from arena.league.core.entrants import Entrant, Person
from arena.league.core.events import Arrival
from arena.league.core.league import League
from arena.league.core.news import NewsKind
from arena.league.entry_store import EntryStore
from arena.league.orders import Admit, Order, Rename, Retry, Withdraw
from arena.league.owner import StateOwner
from arena.league.watcher import EntryWatcher
from referee.formats.text import excerpt

_T = TypeVar("_T")


def _only(found: list[_T], name: str, league: League) -> _T:
    if len(found) > 1:
        raise BadInput(f"several people are named `{excerpt(name)}`. Give an id")
    if not found:
        names = (person.name for person in league.known_people())
        raise BadInput(f"no entrant is named `{excerpt(name)}`.{suggest(name, names)}")
    return found[0]


def _people_named(people: Iterable[Person], name: str) -> list[Person]:
    wanted = plain_id(name)
    people = list(people)
    named = [each for each in people if wanted in (plain_id(each.name), each.id or None)]
    return named or [each for each in people if wanted in map(plain_id, each.marks)]


def person_named(league: League, people: Iterable[Person], name: str) -> Person:
    """Find one of these people by their name, or by any id or address of theirs."""
    return _only(_people_named(people, name), name, league)


def _entrants_named(league: League, name: str) -> list[Entrant]:
    """Find the entrants with this name, or with a person who has it as a name or an id."""
    keys = {person.key for person in _people_named(league.known_people(), name)}
    found = [
        each
        for each in league.current_and_retired()
        if plain_id(each.listing.name) == plain_id(name) or keys.intersection(each.people)
    ]
    return [each for each in found if not each.retired] or found


def entrant_named(league: League, name: str) -> Entrant:
    return _only(_entrants_named(league, name), name, league)


class OrderHandler:
    def __init__(
        self,
        owner: StateOwner,
        entry_store: EntryStore,
        watcher: EntryWatcher,
        load_config: Callable[[], Awaitable[None]],
    ) -> None:
        self._load_config = load_config
        self._owner = owner
        self._league = owner.league
        self._entry_store = entry_store
        self._watcher = watcher

    async def carry_out(self, order: Order) -> str:
        """Carry out an order, and return a sentence on what was done, or raise `ArenaError`."""
        match order:
            case Retry():
                await self._owner.ask(events.Retried())
                if self._league.final:
                    return "The final has begun, so no entry is checked again."
                return "Broken entries are checked again."
            case Withdraw(name):
                found = _entrants_named(self._league, name)
                unlisted = [each for each in found if not self._league.is_listed(each)]
                entrant = _only(unlisted or found, name, self._league)
                await self._owner.ask(events.Withdrawn(entrant.key))
                return f"{entrant.listing.name} is withdrawn."
            case Admit(name):
                return await self._admit(name)
            case Rename(old, new):
                return await self._rename(old, new)

    async def _rename(self, old: str, new: str) -> str:
        league = self._league
        listed = league.config.people if league.config else []
        newcomers = _people_named(listed, new)
        olds = _people_named(league.known_people(), old)
        if newcomers and not olds and any(old.casefold() in each.keys for each in newcomers):
            return f"{excerpt(old)} is known as {excerpt(new)} already."
        person = _only([each for each in olds if each not in newcomers] or olds, old, league)
        if person in newcomers:
            return f"{person.name} has that name already."
        if newcomers and person in listed:
            raise BadInput(f"both {person.name} and {excerpt(new)} are in the list")
        listed_as = _only(newcomers, new, league).key if newcomers else None
        await self._owner.ask(events.Renamed(person.key, new, listed_as))
        await self._load_config()
        if listed_as:
            return f"{person.name} is now {excerpt(new)}, with the same link and work."
        return f"Once the list says {excerpt(new)}, that will have {person.name}'s link and work."

    async def _admit(self, name: str) -> str:
        commit = ""
        if "@" in name and not _entrants_named(self._league, name):
            name, _, commit = name.rpartition("@")
        entrant = entrant_named(self._league, name)
        while self._watcher.is_reading(entrant):
            await trio.sleep(0.05)
        async with self._entry_store.lock(entrant):
            arrival = await self._copy_commit(entrant, commit) if commit else None
            news = await self._owner.ask(events.Admitted(entrant.key, arrival))
        if not news:
            return f"That entry of {entrant.listing.name}'s counts already."
        admitted = f"{entrant.listing.name}'s entry is admitted, and counts if it passes its check."
        redone = [f"{each.words}." for each in news if each.kind is NewsKind.FINAL_REDONE]
        return " ".join([admitted, *redone])

    async def _copy_commit(self, entrant: Entrant, commit: str) -> Arrival:
        entry = self._watcher.entries.get(entrant.key)
        name = entrant.listing.name
        if not entry or entry.kind is not Kind.GIT:
            raise BadInput(f"{name} is not entered as a repository, so it has no commits")
        try:
            return await trio.to_thread.run_sync(self._watcher.commit_of, entrant, commit)
        except InvalidEntry as error:
            raise BadInput(f"{name}@{excerpt(commit)} cannot be admitted: {error}") from None
