"""Decide whose each entry of a league's config is, and which entries have no place."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arena.config.entry import Entry, Kind
from arena.config.league import MAX_ENTRANTS, LeagueConfig
from arena.entries.failures import InvalidEntry
from arena.entries.sources import source_of
from arena.league.core.aliases import words_of
from arena.league.core.league import League
from arena.league.people import Directory, Team
from referee.formats.problems import Problem
from referee.formats.text import printable
from referee.match.credentials import without_login

_NAME_TAKEN = Problem("Its name is taken.", "Rename its file or folder.")
_FULL = Problem(
    f"The league is full: it takes {MAX_ENTRANTS:,} entries.",
    "Have the organiser make room, or start a second league.",
)


@dataclass
class Places:
    entries: dict[str, Entry] = field(default_factory=dict)  # by their entrants' keys
    turned_away: dict[str, Problem] = field(default_factory=dict)  # by file
    unmatched: list[str] = field(default_factory=list)  # a class's files that are nobody's
    notes: list[str] = field(default_factory=list)  # for the organiser


def is_house(entry: Entry) -> bool:
    return all(each.kind in (Kind.HOUSE, Kind.MODEL) for each in entry.members or [entry])


def _file_of(entry: Entry) -> str:
    return printable("/".join(Path(without_login(entry.place)).parts[-2:]))


def _changed_at(entry: Entry) -> float:
    with suppress(InvalidEntry, OSError):
        return source_of(entry).changed_at() or 0
    return 0


class _Owners:
    """A way to find the entrant that an entry is for."""

    def __init__(self, league: League, teams: list[Team], is_class: bool) -> None:
        self._league = league
        self._is_class = is_class
        self.teams = {team.key: team for team in teams}
        self._team_of = {person.key: team.key for team in teams for person in team.people}
        names = [(team.name, team.key) for team in teams]
        parts: list[tuple[str, str]] = []  # a given or a family name alone
        for team in teams:
            for person in team.people:
                for mark in person.marks:
                    is_part = mark != person.id and words_of(mark) < words_of(person.name)
                    (parts if is_part else names).append((mark, team.key))
        self._by_name = Directory(names, is_class)
        self._by_part = Directory(parts, is_class)
        left = [each for each in league.record.people if each.key not in self._team_of]
        self._left = Directory(((mark, p.key) for p in left for mark in p.marks), is_class)
        self._holders = {
            (each.listing.place, each.listing.entry_name): each
            for each in league.active
            if each.listing.people
        }

    def _teams_named(self, entry: Entry) -> set[str]:
        """Find whose name it has. A bot of the organiser's own may share a given name by chance."""
        named = self._by_name.keys_of(entry.name)
        return self._by_part.keys_of(entry.name) if entry.matched_in and not named else named

    def is_ambiguous(self, entry: Entry) -> bool:
        return not is_house(entry) and len(self._teams_named(entry)) > 1

    def has_left(self, entry: Entry) -> bool:
        """Return whether it is named after somebody who has left the class list."""
        is_theirs = self._left.keys_of(entry.name) and not self._teams_named(entry)
        return self._is_class and not is_house(entry) and bool(is_theirs)

    def key_of(self, entry: Entry) -> str | None:
        """Return the key of its entrant, or None if it must not be shown under its own name."""
        if is_house(entry):
            return entry.name.casefold()
        if len(named := self._teams_named(entry)) == 1:
            return min(named)
        # An entry stays with its people when their names change, and its own does not.
        if holder := self._holders.get((without_login(entry.place), entry.name)):
            teams = {self._team_of[key] for key in holder.people if key in self._team_of}
            if holder.key in self.teams or len(teams) == 1:
                return holder.key if holder.key in self.teams else teams.pop()
        key = entry.name.casefold()
        known = self._league.entrants.get(key)
        is_personal = entry.matched_in or holder or named or (known and known.listing.private)
        return None if self._is_class and is_personal else key


def assign_places(config: LeagueConfig, league: League, teams: list[Team]) -> Places:
    """Give each place to the config's own line, or else to the entry that had it first."""
    owners = _Owners(league, teams, config.entrants.is_private)

    def claim(entry: Entry) -> tuple[bool, bool, bool]:
        known = league.entrants.get(owners.key_of(entry) or "")
        is_new = not known or known.listing.place != without_login(entry.place)
        return bool(entry.matched_in), is_new, not known or known.retired

    places = Places()
    keys = set(owners.teams)
    room = MAX_ENTRANTS + sum(not entry.matched_in for entry in config.entries)
    for entry in sorted(config.entries, key=claim):
        if owners.has_left(entry):
            continue
        key = owners.key_of(entry)
        rival = places.entries.get(key or "")
        if key is None:
            places.unmatched.append(_file_of(entry))
        elif rival and key in owners.teams and rival.name.casefold() != entry.name.casefold():
            later, earlier = sorted([rival, entry], key=_changed_at, reverse=True)
            places.entries[key] = later
            places.notes.append(
                f"{_file_of(earlier)} and {_file_of(later)} are both {owners.teams[key].name}'s."
                " Whichever has changed last is taken in."
            )
        elif rival or (owners.is_ambiguous(entry) and key not in keys):
            places.turned_away[_file_of(entry)] = _NAME_TAKEN
        elif entry.matched_in and key not in keys and len(keys) >= room:
            places.turned_away[_file_of(entry)] = _FULL
        else:
            places.entries[key] = entry
            keys.add(key)
    return places
