"""The secrets of entrants' links. They lie in `links.json`, which a running league only reads."""

import hmac
import secrets
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from arena.errors import BadInput, suggest
from arena.store import as_stored, read_stored, write_whole
from referee.formats import excerpt

_FORMAT = "cribbage-links"


class _LinksRecord(Struct):
    format: str = _FORMAT
    version: int = 1
    secrets: dict[str, str] = {}  # by name, folded


def _read(league: Path) -> _LinksRecord:
    file = league / "links.json"
    return read_stored(file, _LinksRecord, _FORMAT, 1) if file.exists() else _LinksRecord()


def issue_secrets(
    league: Path, names: Iterable[str], renewed: Iterable[str] = ()
) -> dict[str, str]:
    """Each entrant's secret, by name. One is drawn for any that has none, or is `renewed`."""
    record, keys = _read(league), {name.casefold(): name for name in names}
    before = dict(record.secrets)
    for name in renewed:
        if name.casefold() not in keys:
            raise BadInput(f"no entrant is named `{excerpt(name)}`.{suggest(name, keys.values())}")
        record.secrets.pop(name.casefold(), None)
    for key in keys:
        record.secrets.setdefault(key, secrets.token_hex(16))
    if record.secrets != before:
        write_whole(league / "links.json", as_stored(record), 0o600)
    return {name: record.secrets[key] for key, name in keys.items()}


def holder_of(league: Path, secret: str) -> str | None:
    """The folded name of the entrant whose link ends with this secret."""
    given = secret.encode(errors="replace")
    known = _read(league).secrets.items()
    return next((key for key, own in known if hmac.compare_digest(own.encode(), given)), None)
