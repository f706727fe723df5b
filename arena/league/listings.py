"""From a league's config to the event that tells the league of it."""

from pathlib import Path

from arena.config import Entry, Kind, LeagueConfig
from arena.entries import source_of
from arena.league.core import League, Limits, Listing, Terms, events
from arena.store import short_digest
from referee.formats import Problem, printable

_NAME_TAKEN = Problem("Its name is taken.", "Rename its file or folder.")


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


def _give_out_places(
    config: LeagueConfig, league: League
) -> tuple[dict[str, Entry], dict[str, Problem]]:
    """Give the entries that have a place by key, and why each other has none by its file's name.

    A place belongs to the config's own line, or else to the entry that had it first.
    """

    def claim(entry: Entry) -> tuple[bool, bool, bool]:
        known = league.entrants.get(entry.name.casefold())
        is_new = not known or known.listing.place != entry.place
        return bool(entry.matched_in), is_new, not known or known.retired

    entries: dict[str, Entry] = {}
    turned_away: dict[str, Problem] = {}
    keys = {name.casefold() for name in config.entrants}
    full = Problem(
        f"The league is full: it takes {config.capacity} entries at this size of table.",
        "Have the organiser make room, or start a second league.",
    )
    for entry in sorted(config.entries, key=claim):
        key = entry.name.casefold()
        if key in entries or (key not in keys and len(keys) >= config.capacity):
            file = printable("/".join(Path(entry.place).parts[-2:]))
            turned_away[file] = _NAME_TAKEN if key in entries else full
        else:
            entries[key] = entry
            keys.add(key)
    return entries, turned_away


def read_listings(
    config: LeagueConfig, league: League
) -> tuple[events.ConfigLoaded, dict[str, Entry]]:
    """Give the event for a config, and the entry of each entrant that has one, by key."""
    entries, turned_away = _give_out_places(config, league)
    listed = {name.casefold(): name for name in config.entrants}
    listings = [
        Listing(key, name, limits=_limits(config), deadline=config.deadline, quota=config.quota)
        for key, name in listed.items()
        if key not in entries
    ]
    listings += [
        Listing(
            key=key,
            name=listed.get(key, entry.name),
            place=entry.place,
            address=_address(entry),
            matched=bool(entry.matched_in),
            remote=source_of(entry).is_remote,
            house=all(each.kind is Kind.HOUSE for each in entry.members or [entry]),
            limits=_limits(config, entry),
            deadline=config.deadline,
            quota=config.quota,
        )
        for key, entry in entries.items()
    ]
    listings.sort(key=lambda listing: listing.key)
    final_games = config.final or config.games
    terms = Terms(config.games, final_games, config.deadline, _limits(config).for_all())
    return events.ConfigLoaded(terms, listings, config.title, turned_away), entries
