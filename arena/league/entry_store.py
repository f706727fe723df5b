"""Store the files that are handed in, so that each version can be built when wanted.

Nothing is run here, and nothing waits for a check, so what was on time is kept as it was then. The
methods block, and are called on a thread under the entrant's `lock`.
"""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import trio
from msgspec.structs import replace

from arena.config.entry import Entry, Kind
from arena.entries.failures import InvalidEntry, classify_os_errors
from arena.entries.snapshots import Snapshot, snapshot
from arena.entries.sources import Source, source_of
from arena.league.core.entrants import Entrant, Submission, Version
from arena.league.core.events import Arrival
from arena.league.folder import LeagueFolder
from arena.league.uploads import Upload, uploaded_file
from arena.store.botfiles import walk
from arena.store.records import BotRecord
from referee.formats.problems import ProblemKind
from referee.formats.text import megabytes
from referee.processes.system import remove_folder

_LEAST_SIZE = 100 << 10  # bytes that a submission counts as, so that their number is bounded too


class EntryStore:
    def __init__(self, folder: LeagueFolder) -> None:
        self._folder = folder
        self._locks: dict[str, trio.Lock] = defaultdict(trio.Lock)

    def lock(self, entrant: Entrant) -> trio.Lock:
        """Return the lock on an entrant's files. Hold it until the league knows of what is kept."""
        return self._locks[entrant.key]

    @contextmanager
    def draft(self, purpose: str) -> Iterator[Path]:
        """Yield an empty folder, which is deleted afterwards."""
        folder = Path(tempfile.mkdtemp(prefix=f"{purpose}-", dir=self._folder.scratch)).resolve()
        try:
            yield folder
        finally:
            remove_folder(folder)

    def _unbuilt(self, entrant: Entrant) -> Path:
        """Return the folder that keeps each version of an entrant's source, as it was received."""
        return self._folder.root / "unbuilt" / entrant.folder

    def _unpacked(self, entrant: Entrant) -> Path:
        """Return the folder in which an entrant's last upload waits for its check."""
        return self._folder.scratch / "unpacked" / entrant.folder

    def take_source(self, entrant: Entrant, source: Source, received: datetime) -> Arrival:
        """Keep a copy of a source, or raise `InvalidEntry` or `HostError`."""
        with self.draft("entry") as draft:
            copy = snapshot(source, draft / "bot", self._folder.private)
            size = 0 if _is_kept(entrant, copy) else _size_of(copy.folder)
            if size and (refusal := over_quota(entrant, size)):
                raise InvalidEntry(
                    refusal, "Ask the organiser to raise `quota`.", ProblemKind.LIMIT
                )
            self._keep(entrant, copy, self._unbuilt(entrant))
        members = [member.name for member in source.entry.members]
        arrival = self._arrival(entrant, copy, received, members)
        arrival.submission.size = size
        return arrival

    def take_upload(self, entrant: Entrant, upload: Upload) -> Arrival:
        """Unpack an upload, or find the version that it goes back to.

        Raises `InvalidEntry` or `HostError`.
        """
        if not upload.file:
            return _earlier_version(entrant, upload)
        with self.draft("entry") as draft:
            copy = _unpack(entrant, upload.file, draft / "bot")
            remove_folder(self._unpacked(entrant))
            self._keep(entrant, copy, self._unpacked(entrant))
        submission, version = arrival = self._arrival(entrant, copy, upload.received, [])
        assert version
        submission.file = upload.file.name
        submission.people = upload.people
        submission.size = size_of_upload(upload)
        submission.receipt = version.receipt = upload.receipt
        return arrival

    def _keep(self, entrant: Entrant, copy: Snapshot, store: Path) -> None:
        if _is_kept(entrant, copy):
            return
        with classify_os_errors():
            remove_folder(store / copy.version)
            store.mkdir(parents=True, exist_ok=True)
            copy.folder.rename(store / copy.version)

    def _arrival(
        self, entrant: Entrant, copy: Snapshot, received: datetime, members: list[str]
    ) -> Arrival:
        submission = Submission(received, version=copy.version, submodules=copy.submodules)
        if revision := copy.revision:
            submission.branch = revision.branch
            submission.commit = revision.commit
            submission.warning = revision.warning
        place = self._folder.copy_of(entrant, copy.version)
        bot = self._folder.record_of(replace(copy.bot, name=entrant.name), copy.folder, place)
        version = Version(copy.version, received, bot, contents=copy.contents, members=members)
        return Arrival(submission, version)

    def _kept_copy(self, entrant: Entrant, version: Version) -> Path:
        return self._folder.root / "unbuilt" / (version.home or entrant.folder) / version.id

    def can_restore(self, entrant: Entrant, version: Version) -> bool:
        """Return whether a version's files are kept apart from its build."""
        is_uploaded = bool(uploaded_file(self._folder.root, entrant, version))
        return is_uploaded or self._kept_copy(entrant, version).exists()

    def restore_files(self, entrant: Entrant, version: Version) -> BotRecord:
        """Put a fresh copy of a version where it is built. Raises `InvalidEntry` or `OSError`."""
        assert version.bot
        copy = self._folder.copy_of(entrant, version.id)
        remove_folder(copy)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if (unbuilt := self._kept_copy(entrant, version)).exists():
            shutil.copytree(unbuilt, copy, symlinks=True)
        elif (unpacked := self._unpacked(entrant) / version.id).exists():
            unpacked.rename(copy)
        elif file := uploaded_file(self._folder.root, entrant, version):
            return self._folder.record_of(_unpack(entrant, file, copy).bot, copy, copy)
        elif version.home and (built := copy.parents[1] / version.home / version.id).exists():
            shutil.copytree(built, copy, symlinks=True)  # all that the earliest leagues kept
        else:
            raise InvalidEntry(
                "its files are no longer in the league's folder", "Hand it in again."
            )
        return version.bot


def over_quota(entrant: Entrant, size: int) -> str | None:
    """If there is no room to keep so many more bytes of an entrant's, say so."""
    stored = entrant.stored
    quota = entrant.listing.quota
    if stored + size <= quota:
        return None
    return (
        f"the quota of {megabytes(quota)} has no room for its {megabytes(size)}, since what was"
        f" handed in before takes {megabytes(stored)}"
    )


def size_of_upload(upload: Upload) -> int:
    return max(upload.file.stat().st_size if upload.file else 0, _LEAST_SIZE)


def _size_of(folder: Path) -> int:
    return max(sum(file.lstat().st_size for file in walk(folder)), _LEAST_SIZE)


def _is_kept(entrant: Entrant, copy: Snapshot) -> bool:
    return bool((known := entrant.version(copy.version)) and known.bot)


def _unpack(entrant: Entrant, file: Path, folder: Path) -> Snapshot:
    return snapshot(source_of(Entry(Kind.FILE, str(file), entrant.name)), folder)


def _earlier_version(entrant: Entrant, upload: Upload) -> Arrival:
    earlier = entrant.submission_of(upload.version)
    if not earlier or not entrant.has_worked(upload.version):
        raise InvalidEntry("you have no such version that has worked", "Choose one from your page.")
    submission = Submission(
        received=upload.received,
        version=earlier.version,
        people=upload.people,
        receipt=upload.receipt,
        size=size_of_upload(upload),
        branch=earlier.branch,
        commit=earlier.commit,
        submodules=earlier.submodules,
    )
    return Arrival(submission)
