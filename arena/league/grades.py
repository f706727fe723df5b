"""This module keeps each person's row of the class list in `people.json`, for the grades."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from arena.league.core import League
from arena.league.folder import read_record
from arena.league.names import organisers_names
from arena.store import as_stored, read_stored, write_atomically

_FORMAT = "cribbage-people"


class _PeopleRecord(Struct):
    format: str = _FORMAT
    version: int = 1
    rows: dict[str, dict[str, str]] = {}  # by key, and then by heading


class Member(NamedTuple):
    entrant: str  # as the organiser knows it
    name: str
    columns: dict[str, str]


def _read(folder: Path) -> _PeopleRecord:
    file = folder / "people.json"
    return read_stored(file, _PeopleRecord, _FORMAT, 1) if file.exists() else _PeopleRecord()


def keep_rows(folder: Path, rows: Mapping[str, dict[str, str]]) -> None:
    """Save these people's rows. Those of people who have left the list are kept too."""
    record = _read(folder)
    if changed := {key: row for key, row in rows.items() if row != record.rows.get(key, {})}:
        record.rows |= changed
        write_atomically(folder / "people.json", as_stored(record), 0o600)


def members_of(folder: Path) -> Iterator[Member]:
    """Yield each person once, with their present entrant, or else with their last."""
    league = League(read_record(folder))
    rows = _read(folder).rows
    names = organisers_names(league)
    people = {person.key: person for person in league.record.people}
    for entrant in (*league.active, *reversed(league.record.entrants)):
        for key in entrant.listing.people:
            if person := people.pop(key, None):
                yield Member(names[entrant.name], person.name, rows.get(key, {}))
