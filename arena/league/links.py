"""This module keeps the secrets of people's links in `links.json`.

A running league only reads it.
"""

import hmac
import secrets
from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec import Struct

from arena.league.core import Person
from arena.store import as_stored, read_stored, write_atomically

_FORMAT = "cribbage-links"


class _LinksRecord(Struct):
    format: str = _FORMAT
    version: int = 1
    secrets: dict[str, str] = {}  # by one of a person's keys


def _read(league: Path) -> _LinksRecord:
    file = league / "links.json"
    return read_stored(file, _LinksRecord, _FORMAT, 1) if file.exists() else _LinksRecord()


def linked_keys(league: Path) -> Collection[str]:
    return _read(league).secrets.keys()


def issue_secrets(
    league: Path, people: Iterable[Person], renewed: Iterable[Person] = ()
) -> list[str]:
    """Return each person's secret. One is drawn for any who has none, or is `renewed`."""
    record = _read(league)
    before = dict(record.secrets)
    for key in (key for person in renewed for key in person.keys):
        record.secrets.pop(key, None)
    found = []
    for person in people:
        key = next((key for key in person.keys if key in record.secrets), person.key)
        found.append(record.secrets.setdefault(key, secrets.token_hex(16)))
    if record.secrets != before:
        write_atomically(league / "links.json", as_stored(record), 0o600)
    return found


def holder_of(league: Path, secret: str) -> str | None:
    """Return a key of the person whose link ends with this secret."""
    given = secret.encode(errors="replace")
    known = _read(league).secrets.items()
    return next((key for key, own in known if hmac.compare_digest(own.encode(), given)), None)
