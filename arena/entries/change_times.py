"""Find when an entry on this machine last changed.

Only files' change times (ctime) are trusted, because no user can set one. The dates that files and
commits carry count for nothing.
"""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from arena.config.ignored import is_clutter
from arena.entries.git import Revision
from arena.entries.gitcommand import git, start_git
from arena.store.botfiles import walk
from referee.processes.system import changed_at

_ANCESTORS = 1000  # that are searched for one which was on time
_ROUNDING = 1e-6  # seconds
_TICK = 0.02  # seconds by which one operation's times on two files may differ


def files_changed_at(files: Iterable[Path]) -> float:
    """Return the latest change to these files, or to what they are links to."""
    paths = (path for file in files for path in (file, file.resolve()))
    return max(map(changed_at, paths), default=0)


def folder_changed_at(top: Path) -> float:
    """Return the latest change to a bot's files, which may be that one was moved or deleted."""
    files = list(walk(top))
    folders = {top} | {up for file in files for up in file.parents if up.is_relative_to(top)}
    counted = [*files, *(folder for folder in folders if not _only_gained_clutter(folder))]
    return max(map(changed_at, counted), default=0)


def _only_gained_clutter(folder: Path) -> bool:
    """Return whether a file such as `.DS_Store` explains the last change to a folder."""
    changed = changed_at(folder)
    if not math.isclose(
        changed, folder.lstat().st_mtime, rel_tol=0, abs_tol=_ROUNDING
    ):  # the folder itself was moved
        return False
    clutter = (path for path in folder.iterdir() if is_clutter(path.name))
    return any(changed_at(path) > changed - _TICK for path in clutter)


class _Repository:
    """A repository on this machine. Git is asked where it keeps each thing."""

    def __init__(self, revision: Revision) -> None:
        self._folder = Path(revision.repository.removeprefix("file://"))
        if not self._folder.exists():  # git tries this too
            self._folder = Path(f"{self._folder}.git")
        self._objects = self.path_of("objects")
        self._packed: dict[Path, set[str]] = {}
        self._hashes = ["--object-format=sha256"] if revision.sha256 else []

    def ask(self, *words: str) -> str:
        return git(None, "-C", str(self._folder), *words).strip()

    def path_of(self, name: str) -> Path:
        return self._folder / self.ask("rev-parse", "--git-path", name)

    def arrived_at(self, commit: str) -> float | None:
        """Return the change time of the oldest file that holds a commit."""
        times = list(_change_times([self._objects / commit[:2] / commit[2:]]))
        indexes = self._objects.glob("pack/*.idx")
        times += _change_times(index for index in indexes if commit in self._ids_in(index))
        return min(times, default=None)

    def _ids_in(self, index: Path) -> set[str]:
        if index not in self._packed:
            words = "-C", str(self._folder), "show-index", *self._hashes
            with index.open("rb") as data, start_git(None, *words, stdin=data) as process:
                listed = process.communicate()[0].decode()
            self._packed[index] = set(re.findall(r"\b[0-9a-f]{40,64}\b", listed))
        return self._packed[index]


def _change_times(paths: Iterable[Path]) -> Iterator[float]:
    for path in paths:
        with suppress(FileNotFoundError, NotADirectoryError):
            yield files_changed_at([path])


def ref_moved_at(revision: Revision) -> float | None:
    """Return the time at which a repository's ref came to stand at this revision.

    A ref with a file of its own shows that exactly. Packed refs and reftables are rewritten when
    any other ref changes, so there the arrival of the commit stands for it, if that is earlier.
    """
    repository = _Repository(revision)
    head = [repository.path_of("HEAD")] if revision.follows_head else []
    if revision.ref and (own := repository.path_of(revision.ref)).is_file():
        return files_changed_at([own, *head])
    base = re.split("[~^]", revision.commit)[0]
    shared = [repository.path_of("packed-refs"), *repository.path_of("reftable").glob("*")]
    rewritten = max(_change_times(shared), default=None) if revision.ref else None
    arrived = repository.arrived_at(repository.ask("rev-parse", "--verify", "--revs-only", base))
    moved = min((time for time in (rewritten, arrived) if time is not None), default=None)
    return None if moved is None else max([moved, *_change_times(head)])


def commit_before(revision: Revision, deadline: float) -> tuple[str, float] | None:
    """Return the last commit of a branch that arrived here before a time, and when it did."""
    if not revision.branch or not revision.commit.isalnum():
        return None
    repository = _Repository(revision)
    history = repository.ask("rev-list", "--first-parent", f"-{_ANCESTORS}", revision.commit)
    for commit in history.split():
        arrived = repository.arrived_at(commit)
        if arrived is not None and arrived < deadline:
            # If that is the tip, the branch was moved to it late, from nobody knows where.
            return None if commit == revision.commit else (commit, arrived)
    return None
