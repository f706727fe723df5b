"""Keep the class list in `people.json`, and give each person their entry's figures."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import field

from arena.config.classlist import ClassList
from arena.config.sheets import CsvStyle
from arena.league.core.entrants import Entrant, EntrantState, Person
from arena.league.core.league import League
from arena.league.grades import competitors, has_marks
from arena.league.leaderboard import EntryRow, LeagueStandings, LeagueStatus
from arena.league.names import organisers_names
from arena.store.stored import Stored


class PeopleRecord(Stored, kw_only=True, tag="cribbage-people"):
    FILE = "people.json"

    version: int = 2
    rows: dict[str, dict[str, str]] = field(default_factory=dict)  # by key, then by heading
    listed: list[str] | None = None  # the keys in the list now, in its order; version 1 had none
    key_headings: list[str] = field(default_factory=list)
    style: CsvStyle = field(default_factory=CsvStyle)


class Member(NamedTuple):
    """A person, or an entry that has no people."""

    name: str
    columns: dict[str, str]  # of their row in the class list
    entry: EntryRow
    is_listed: bool


class Roll(NamedTuple):
    members: list[Member]  # in the order of the class list
    key_headings: list[str]  # of the list's names and ids
    style: CsvStyle


def _read(folder: Path) -> PeopleRecord:
    return PeopleRecord.read(folder) if PeopleRecord.is_in(folder) else PeopleRecord()


def keep_list(folder: Path, people: Sequence[Person], listed: ClassList) -> None:
    """Save the list, whose rows are of these people. Earlier people's rows are kept too."""
    old = _read(folder)
    rows = {person.key: row.columns for person, row in zip(people, listed.people, strict=True)}
    new = PeopleRecord(
        rows=old.rows | rows,
        listed=list(rows),
        key_headings=listed.key_headings,
        style=listed.style,
    )
    if new != old and new.rows:
        new.write(folder)


def entrants_graded_by(league: League) -> dict[str, Entrant | None]:
    """Return each person's entrant, or their last. One who joined a finalist too late has none."""
    graded = league.final.people if league.final else {}
    found: dict[str, Entrant | None] = {}
    for entrant in sorted(competitors(league), key=lambda e: (not e.retired, e.name in graded)):
        for key in entrant.listing.people:
            if key in graded.get(entrant.name, entrant.people):
                found[key] = entrant
            else:
                found.setdefault(key, None)
    return found


def roll_of(status: LeagueStatus, standings: LeagueStandings) -> Roll:
    league = status.league
    record = _read(status.folder)
    names = organisers_names(league)
    entries = {entry.bot: entry for entry in standings.entries}
    entrants = entrants_graded_by(league)
    people = {person.key: person for person in league.record.people}
    listed = dict.fromkeys(league.entrants_by_person() if record.listed is None else record.listed)
    absent = EntryRow("", EntrantState.ABSENT, grade=0.0 if has_marks(league) else None)
    members = []
    for key in filter(people.__contains__, listed | entrants):
        entrant = entrants.get(key)
        entry = entries[names[entrant.name]] if entrant else absent
        members.append(Member(people[key].name, record.rows.get(key, {}), entry, key in listed))
    alone = [names[each.name] for each in competitors(league) if not each.listing.people]
    alone += league.record.turned_away
    members += [Member(name, {}, entries[name], is_listed=False) for name in alone]
    return Roll(members, record.key_headings, record.style)
