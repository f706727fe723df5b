"""Turn a league's config into the event that tells the league of it."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.entry import Entry, Kind
from arena.config.league import LeagueConfig
from arena.config.naming import module_name
from arena.entries.sources import source_of
from arena.errors import BadInput, suggest
from arena.league.core import events
from arena.league.core.entrants import Limits, Listing, Person
from arena.league.core.league import League
from arena.league.core.record import Terms
from arena.league.links import linked_keys
from arena.league.people import Directory, Team, identify, teams_of
from arena.league.places import Places, assign_places, is_house
from arena.store.versions import short_digest
from referee.formats.text import excerpt
from referee.match.credentials import without_login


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


def _directories(
    league: League, teams: list[Team], entries: dict[str, Entry], is_class: bool
) -> list[Directory[tuple[str, ...]]]:
    """Return the ways to find the people whom a name stands for, those in the list first.

    An entry with no people stands for one itself.
    """

    def each_of(people: Iterable[Person]) -> Iterator[tuple[str, tuple[str, ...]]]:
        return ((mark, (person.key,)) for person in people for mark in person.marks)

    entrants: dict[str, tuple[str, tuple[str, ...]]]
    entrants = {key: (entry.name, (key,)) for key, entry in entries.items()}
    entrants |= {team.key: (team.name, tuple(each.key for each in team.people)) for team in teams}
    earlier = {each.listing.name: tuple(each.people) for each in league.record.entrants}
    fixed = [(each.listing.name, tuple(each.people)) for each in league.players if league.final]
    groups = (
        fixed,  # so that a change of teams cannot pass for a new extension
        entrants.values(),
        each_of(person for team in teams for person in team.people),
        each_of(league.record.people),
        earlier.items(),
    )
    return [Directory(names, is_class) for names in groups]


def _extensions(
    config: LeagueConfig, league: League, teams: list[Team], places: Places
) -> dict[str, datetime]:
    """Return the end of each person's extension."""
    if not config.extensions:
        return {}
    directories = _directories(league, teams, places.entries, config.entrants.is_private)
    ends: dict[str, datetime] = {}
    for extension in sorted(config.extensions, key=lambda each: each.until):
        name = excerpt(extension.name)
        found = next(filter(None, (each.keys_of(extension.name) for each in directories)), set())
        if len(found) > 1:
            raise BadInput(f"{extension.place}: several people are named `{name}`. Give an id")
        if found:
            ends |= dict.fromkeys(min(found), extension.until)
            continue
        hint = suggest(name, [person.name for person in config.entrants.people])
        missing = f"{extension.place}: no entrant is named `{name}`.{hint}"
        if config.entrants.people or not config.has_patterns:
            raise BadInput(missing)
        places.notes.append(f"{missing} The final waits for its extension all the same.")
    return ends


def _listing(config: LeagueConfig, key: str, name: str, entry: Entry | None) -> Listing:
    listing = Listing(key, name, limits=_limits(config, entry), quota=config.quota)
    if not entry:
        return listing
    return replace(
        listing,
        name=(entry.kind is Kind.COMMAND and module_name(name, entry.run)) or name,
        place=without_login(entry.place),
        entry_name=entry.name,
        address=_address(entry),
        matched=bool(entry.matched_in),
        remote=source_of(entry).is_remote,
        house=is_house(entry),
    )


def read_listings(config: LeagueConfig, league: League, folder: Path) -> LoadedConfig:
    """Work out what a config means for the league in this folder. Raises `BadInput`."""
    listed = config.entrants.people
    people = identify(listed, league, linked_keys(folder))
    teams = teams_of(listed, people, league)
    places = assign_places(config, league, teams)
    entries = places.entries
    extensions = _extensions(config, league, teams, places)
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
        extensions=extensions,
    )
    if entry := config.yardstick:
        key = f"yardstick:{entry.name.casefold()}"
        listing = _listing(config, key, f"{entry.name} (yardstick)", entry)
        listings[key] = replace(listing, yardstick=True)
        entries[key] = entry
    in_order = []
    for key, listing in sorted(listings.items()):
        ends = [extensions[each] for each in listing.people or [key] if each in extensions]
        in_order.append(replace(listing, deadline=max(ends, default=config.deadline)))
    event = events.ConfigLoaded(
        terms=terms,
        listings=in_order,
        title=config.title,
        turned_away=places.turned_away,
        people=people,
        notes=[*config.entrants.notes, *places.notes],
        unmatched=places.unmatched,
        grading=config.grading,
    )
    return LoadedConfig(event, entries)
