"""This module turns a league's config into the event that tells the league of it."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.config import MAX_ENTRANTS, Entry, Kind, LeagueConfig, plain_id
from arena.entries import source_of
from arena.errors import BadInput, suggest
from arena.league.core import League, Limits, Listing, Terms, events
from arena.league.links import linked_keys
from arena.league.people import Team, identify, teams_of
from arena.store import short_digest
from referee.formats import Problem, excerpt, printable

_NAME_TAKEN = Problem("Its name is taken.", "Rename its file or folder.")
_FULL = Problem(
    f"The league is full: it takes {MAX_ENTRANTS:,} entries.",
    "Have the organiser make room, or start a second league.",
)


class LoadedConfig(NamedTuple):
    event: events.ConfigLoaded
    entries: dict[str, Entry]  # of each entrant that has one, by key


def _limits(config: LeagueConfig, entry: Entry | None = None) -> Limits:
    settings = config.settings
    own = [each.limits for each in entry.members or [entry]] if entry else [config.limits]
    return Limits(
        move_time=settings.move_time,
        start_time=settings.start_time,
        tables=settings.tables,
        sandbox=bool(settings.sandbox),
        resources=[each.or_else(config.limits) for each in own],
    )


def _address(entry: Entry) -> str:
    members = list(map(_address, entry.members))
    commands = entry.run, entry.build, entry.env
    return short_digest([entry.kind.name, entry.place, entry.ref, entry.path, commands, members])


def _is_house(entry: Entry) -> bool:
    return all(each.kind is Kind.HOUSE for each in entry.members or [entry])


class _Directory:
    """This finds a team by its name, or by the name or the id of one of its people."""

    def __init__(self, teams: Iterable[Team]) -> None:
        self._keys: dict[str, set[str]] = {}
        for team in teams:
            own = [word for person in team.people for word in (person.name, person.id) if word]
            for word in (team.name, *own):
                self._keys.setdefault(plain_id(word), set()).add(team.key)

    def keys_of(self, name: str) -> set[str]:
        return self._keys.get(plain_id(name), set())


def _assign_places(
    config: LeagueConfig, league: League, teams: list[Team]
) -> tuple[dict[str, Entry], dict[str, Problem]]:
    """Return the entries that have a place, by key, and why each other has none, by file name.

    A place belongs to the config's own line, or else to the entry that had it first.
    """
    directory = _Directory(teams)
    keys = {team.key for team in teams}
    # An entry stays with its people when their names change, and its own does not.
    holders = {
        (each.listing.place, each.listing.entry_name): each.key
        for each in league.active
        if each.listing.people
    }

    def key_of(entry: Entry) -> str:
        named = set() if _is_house(entry) else directory.keys_of(entry.name)
        if len(named) == 1:
            return min(named)
        return holders.get((entry.place, entry.name), entry.name.casefold())

    def claim(entry: Entry) -> tuple[bool, bool, bool]:
        known = league.entrants.get(key_of(entry))
        is_new = not known or known.listing.place != entry.place
        return bool(entry.matched_in), is_new, not known or known.retired

    entries: dict[str, Entry] = {}
    turned_away: dict[str, Problem] = {}
    team_keys = set(keys)
    named = sum(not entry.matched_in for entry in config.entries)
    for entry in sorted(config.entries, key=claim):
        key = key_of(entry)
        known = league.entrants.get(key)
        if key not in team_keys and known and known.listing.private:
            continue  # its people have left the list, and it must not come back under their name
        is_taken = key in entries or (len(directory.keys_of(entry.name)) > 1 and key not in keys)
        is_full = entry.matched_in and key not in keys and len(keys) >= MAX_ENTRANTS + named
        if is_taken or is_full:
            file = printable("/".join(Path(entry.place).parts[-2:]))
            turned_away[file] = _NAME_TAKEN if is_taken else _FULL
        else:
            entries[key] = entry
            keys.add(key)
    return entries, turned_away


def _extensions(
    config: LeagueConfig, teams: list[Team], entries: dict[str, Entry], notes: list[str]
) -> Iterator[tuple[str, datetime]]:
    """Yield each extension with its entrant's key, the earliest first."""
    directory = _Directory([*teams, *(Team(key, each.name, []) for key, each in entries.items())])
    for extension in sorted(config.extensions, key=lambda each: each.until):
        keys = directory.keys_of(extension.name)
        name = excerpt(extension.name)
        names = [person.name for person in config.entrants.people]
        missing = f"{extension.place}: no entrant is named `{name}`.{suggest(name, names)}"
        if len(keys) > 1:
            raise BadInput(f"{extension.place}: several people are named `{name}`. Give an id")
        if keys:
            yield min(keys), extension.until
        elif config.entrants.people or not config.has_patterns:
            raise BadInput(missing)
        else:
            notes.append(f"{missing} The final waits for its extension all the same.")


def _listing(config: LeagueConfig, key: str, name: str, entry: Entry | None) -> Listing:
    listing = Listing(key, name, limits=_limits(config, entry), quota=config.quota)
    if not entry:
        return listing
    return replace(
        listing,
        place=entry.place,
        entry_name=entry.name,
        address=_address(entry),
        matched=bool(entry.matched_in),
        remote=source_of(entry).is_remote,
        house=_is_house(entry),
    )


def read_listings(config: LeagueConfig, league: League, folder: Path) -> LoadedConfig:
    """Work out what a config means for the league in this folder. Raises `BadInput`."""
    listed = config.entrants.people
    notes = list(config.entrants.notes)
    people = identify(listed, league, linked_keys(folder))
    teams = teams_of(listed, people, league)
    entries, turned_away = _assign_places(config, league, teams)
    extensions = dict(_extensions(config, teams, entries, notes))
    listings = {key: _listing(config, key, entry.name, entry) for key, entry in entries.items()}
    for team in teams:
        listings[team.key] = replace(
            _listing(config, team.key, team.name, entries.get(team.key)),
            people=[person.key for person in team.people],
            private=config.entrants.is_private,
        )
    terms = Terms(
        games=config.games,
        final_games=config.final or config.games,
        deadline=config.deadline,
        limits=_limits(config).for_all(),
        rivals=config.rivals,
        extended_to=max((each.until for each in config.extensions), default=None),
    )
    if entry := config.yardstick:
        key = f"yardstick:{entry.name.casefold()}"
        listing = _listing(config, key, f"{entry.name} (yardstick)", entry)
        listings[key] = replace(listing, yardstick=True)
        entries[key] = entry
    in_order = [
        replace(listing, deadline=extensions.get(key, config.deadline))
        for key, listing in sorted(listings.items())
    ]
    event = events.ConfigLoaded(terms, in_order, config.title, turned_away, people, notes)
    return LoadedConfig(event, entries)
