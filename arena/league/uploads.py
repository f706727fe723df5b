"""Store uploads. Each is on the disk whole, or is not there at all.

One is a folder under `uploads/ENTRANT/`, named by the time at which it was received. It holds the
file, or a note of the earlier version that the entrant has gone back to, and a note of the people
whose upload it is.
"""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from arena.league.core.entrants import Entrant, Version
from referee.formats.text import is_portable_name
from referee.processes.system import sync

_TIME = "%Y%m%dT%H%M%S.%fZ"
_GO_BACK = ".version"  # no uploaded file's name starts with a dot
_PEOPLE = ".people"


@dataclass(frozen=True)
class Upload:
    received: datetime
    file: Path | None = None
    version: str | None = None  # to go back to
    people: list[str] = field(default_factory=list)  # the keys of those in the team just then

    @property
    def receipt(self) -> str:
        return self.received.astimezone(UTC).strftime(_TIME)


def safe_name(given: str) -> str:
    """Return the name under which an uploaded file is kept. Its ending tells what it is."""
    name = re.sub(r"[^\w.() +-]", "_", re.split(r"[/\\]", given)[-1])
    name = name.encode()[-120:].decode(errors="ignore").lstrip(". -").rstrip(". ") or "upload"
    return name if is_portable_name(name) else f"_{name}"


def _read(folder: Path) -> Upload:
    received = datetime.strptime(folder.name, _TIME).replace(tzinfo=UTC)
    people = json.loads((folder / _PEOPLE).read_bytes()) if (folder / _PEOPLE).exists() else []
    if (folder / _GO_BACK).exists():
        return Upload(received, version=(folder / _GO_BACK).read_text(), people=people)
    files = (path for path in folder.iterdir() if not path.name.startswith("."))
    return Upload(received, file=next(files, folder / "upload"), people=people)


def draft_return(draft: Path, version: str) -> None:
    (draft / _GO_BACK).write_text(version)


def _uploads_of(league: Path, entrant: Entrant) -> Path:
    return league / "uploads" / entrant.folder


def keep(league: Path, entrant: Entrant, draft: Path, upload: Upload) -> None:
    """Move a draft folder in among the uploads. Once this returns, a power cut cannot lose it."""
    folder = _uploads_of(league, entrant) / upload.receipt
    (draft / _PEOPLE).write_text(json.dumps(upload.people))
    for path in (*draft.iterdir(), draft):
        sync(path)
    is_first = not folder.parent.exists()
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft.rename(folder)
    for parent in folder.parents[: 3 if is_first else 1]:
        sync(parent)


def uploaded_file(league: Path, entrant: Entrant, version: Version) -> Path | None:
    folder = league / "uploads" / (version.home or entrant.folder) / version.receipt
    return _read(folder).file if version.receipt and folder.is_dir() else None


def not_taken_in(league: Path, entrant: Entrant) -> list[Upload]:
    """List an entrant's uploads of which the league's record knows nothing, the oldest first."""
    known = {submission.receipt for submission in entrant.held}
    kept = sorted(_uploads_of(league, entrant).glob("[0-9]" * 8 + "T*.*[0-9]Z"))
    return [_read(folder) for folder in kept if folder.name not in known]
