"""Keep the secrets of people's links in `links.json`. A running league only reads it."""

import hmac
import secrets
from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec import field

from arena.league.core.entrants import Person
from arena.store.stored import Stored


class LinksRecord(Stored, kw_only=True, tag="cribbage-links"):
    FILE = "links.json"

    version: int = 1
    secrets: dict[str, str] = field(default_factory=dict)  # by one of a person's keys


def _read(league: Path) -> LinksRecord:
    return LinksRecord.read(league) if LinksRecord.is_in(league) else LinksRecord()


def linked_keys(league: Path) -> Collection[str]:
    return _read(league).secrets.keys()


def issue_secrets(
    league: Path, people: Iterable[Person], renewed: Iterable[Person] = ()
) -> list[str]:
    """Return each person's secret. One is drawn for any who has none, or is `renewed`."""
    record = _read(league)
    before = dict(record.secrets)
    for person in renewed:
        for key in person.keys:
            record.secrets.pop(key, None)
    found = []
    for person in people:
        key = next((key for key in person.keys if key in record.secrets), person.key)
        found.append(record.secrets.setdefault(key, secrets.token_hex(16)))
    if record.secrets != before:
        record.write(league)
    return found


def holder_of(league: Path, secret: str) -> str | None:
    """Return a key of the person whose link ends with this secret."""
    given = secret.encode(errors="replace")
    known = _read(league).secrets.items()
    return next((key for key, own in known if hmac.compare_digest(own.encode(), given)), None)
