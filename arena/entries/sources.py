"""The places that an entry's files come from. Each can be fingerprinted and copied."""

import os
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from arena.config.entry import SOURCE_LANGUAGES, Entry, Kind
from arena.entries.archives import extract
from arena.entries.change_times import (
    commit_before,
    files_changed_at,
    folder_changed_at,
    ref_moved_at,
)
from arena.entries.failures import HostError, InvalidEntry, classify_os_errors
from arena.entries.git import Revision, fetch, find_revision
from arena.entries.layout import PAIRED, is_executable, name_for_source, top_of
from arena.entries.unpacking import MAX_ENTRY_BYTES
from arena.store.botfiles import link_target, named_files, walk
from arena.store.versions import commands_of, short_digest, version_of_files
from bots.house import house_version
from referee.formats.log import encode
from referee.formats.problems import ProblemKind
from referee.formats.text import excerpt


@dataclass(frozen=True)
class Copied:
    """What is learnt about a source by copying it."""

    version: str  # which depends only on the files' names and contents, and the entry's commands
    revision: Revision | None = None  # if it came from a repository
    submodules: list[str] = field(default_factory=list)  # that were left out, from the copy


@dataclass
class Source(ABC):
    """Where an entry's files are. Its methods raise `InvalidEntry` or `HostError`."""

    entry: Entry

    @property
    def is_remote(self) -> bool:
        return False

    @property
    def commands(self) -> object:
        entry = self.entry
        return commands_of(entry.place, entry.run, entry.build, entry.env)

    def fingerprint(self) -> str:
        """Return a digest that is quick to take, and that changes whenever the entry may have."""
        with classify_os_errors():
            return short_digest([self._fingerprint_parts(), self.commands])

    @abstractmethod
    def _fingerprint_parts(self) -> object: ...

    @abstractmethod
    def copy_to(self, copy: Path, private: Container[Path]) -> Copied:
        """Fill an empty folder, leaving out whatever is `private`."""

    @abstractmethod
    def changed_at(self) -> float | None:
        """Return the time of its last change, if this machine has a trustworthy record of it."""

    def earlier(self, deadline: float) -> "tuple[Source, float] | None":
        """Return the source as it stood before a time, and since when, if that is known."""
        return None

    def _version_in(self, copy: Path, outside: Iterable[Path] = ()) -> str:
        files = list(walk(copy))
        for file in filter(is_executable, files):
            file.chmod(0o755)  # most archives and some file systems lose this
        top = top_of(self.entry, copy)
        own = [file for file in files if file.is_relative_to(top)]
        return version_of_files(top, own, outside, self.commands)

    def _existing_place(self) -> Path:
        if not os.path.lexists(place := Path(self.entry.place)):
            seen = f"there is no folder or file at {excerpt(self.entry.place, 300)}"
            raise InvalidEntry(seen, "Put it back, or mend the config.", ProblemKind.MISSING)
        return place


class HouseSource(Source):
    def _fingerprint_parts(self) -> object:
        return house_version(self.entry.place)

    def copy_to(self, copy: Path, private: Container[Path]) -> Copied:
        version = house_version(self.entry.place)
        return Copied(short_digest([version, self.commands]) if self.entry.env else version)

    def changed_at(self) -> float:
        return 0


class ModelSource(Source):
    def _fingerprint_parts(self) -> object:
        return encode(self.entry.model).decode()

    def copy_to(self, copy: Path, private: Container[Path]) -> Copied:
        return Copied(short_digest([self._fingerprint_parts(), self.commands]))

    def changed_at(self) -> float:
        return 0


class FolderSource(Source):
    def _fingerprint_parts(self) -> object:
        return [_size_and_times(path, path.lstat()) for path in walk(self._existing_place())]

    def copy_to(self, copy: Path, private: Container[Path]) -> Copied:
        folder = self._existing_place()
        _copy_files(list(walk(folder, private.__contains__)), folder, copy)
        return Copied(self._version_in(copy))

    def changed_at(self) -> float:
        return folder_changed_at(self._existing_place())


class FileSource(Source):
    """An archive, or a lone source file."""

    def _fingerprint_parts(self) -> object:
        file = self._existing_place()
        return [_size_and_times(file, file.stat())]

    def copy_to(self, copy: Path, private: Container[Path]) -> Copied:
        file = self._existing_place()
        if self.entry.matched_in and file.is_symlink() and file.resolve() in private:
            raise InvalidEntry("it is a link to one of the league's own files")
        if file.suffix.lower() in SOURCE_LANGUAGES and _is_text(file):
            shutil.copyfile(file, copy / name_for_source(file))
        else:
            extract(file, copy)
        return Copied(self._version_in(copy))

    def changed_at(self) -> float:
        return files_changed_at([self._existing_place()])


class CommandSource(Source):
    """The files that a command names."""

    def _files(self) -> list[Path]:
        return list(named_files(self.entry.place, [*self.entry.run, *self.entry.build]))

    def _fingerprint_parts(self) -> object:
        return [_size_and_times(file, file.stat()) for file in self._files()]

    def copy_to(self, copy: Path, private: Container[Path]) -> Copied:
        folder = Path(self.entry.place)
        files = [file for file in self._files() if file not in private]
        inside = {file for file in files if file.is_relative_to(folder)}
        _copy_files(inside, folder, copy, follow_links=True)
        outside = [file.resolve() for file in files if file not in inside]
        return Copied(self._version_in(copy, outside))

    def changed_at(self) -> float:
        return files_changed_at(self._files())


@dataclass
class GitSource(Source):
    """A repository, which stays at the revision that it first finds, whatever is pushed."""

    last_branch: str | None = None  # that was taken before, which is kept if the branch is in doubt

    @cached_property
    def revision(self) -> Revision:
        return find_revision(self.entry, self.last_branch)

    @property
    def is_remote(self) -> bool:
        return not (os.path.isabs(self.entry.place) or self.entry.place.startswith("file:"))

    def _fingerprint_parts(self) -> object:
        return self.revision.commit, self.revision.ref, self.revision.warning, self.entry.path

    def copy_to(self, copy: Path, private: Container[Path]) -> Copied:
        revision, submodules = fetch(self.revision, copy)
        return Copied(self._version_in(copy), revision, submodules)

    def changed_at(self) -> float | None:
        return None if self.is_remote else ref_moved_at(self.revision)

    def earlier(self, deadline: float) -> tuple[Source, float] | None:
        if self.is_remote or not (found := commit_before(self.revision, deadline)):
            return None
        commit, arrived = found
        source = replace(self)
        source.revision = self.revision._replace(commit=commit)
        return source, arrived


@dataclass
class PairSource(Source):
    members: list[Source]

    @property
    def is_remote(self) -> bool:
        return any(member.is_remote for member in self.members)

    def _fingerprint_parts(self) -> object:
        return [member.fingerprint() for member in self.members]

    def copy_to(self, copy: Path, private: Container[Path]) -> Copied:
        halves = {}
        for name, member in zip(PAIRED, self.members, strict=True):
            (copy / name).mkdir()
            halves[name] = member.copy_to(copy / name, private)
        return Copied(
            short_digest([half.version for half in halves.values()]),
            next((half.revision for half in halves.values() if half.revision), None),
            [f"{name}/{module}" for name, half in halves.items() for module in half.submodules],
        )

    def changed_at(self) -> float | None:
        return None if self.is_remote else max(each.changed_at() or 0 for each in self.members)


def source_of(entry: Entry, last_branch: str | None = None) -> Source:
    match entry.kind:
        case Kind.HOUSE:
            return HouseSource(entry)
        case Kind.MODEL:
            return ModelSource(entry)
        case Kind.FOLDER:
            return FolderSource(entry)
        case Kind.FILE:
            return FileSource(entry)
        case Kind.COMMAND:
            return CommandSource(entry)
        case Kind.GIT:
            return GitSource(entry, last_branch)
        case Kind.PAIR:
            return PairSource(entry, list(map(source_of, entry.members)))


def _size_and_times(path: Path, found: os.stat_result) -> object:
    return str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _is_text(file: Path) -> bool:
    with file.open("rb") as data:
        start = data.read(4096)
    return bool(start) and b"\0" not in start and file.stat().st_size <= MAX_ENTRY_BYTES


def _copy_files(
    files: Iterable[Path], folder: Path, copy: Path, follow_links: bool = False
) -> None:
    """Copy files. A link stays a link, or it could bring the organiser's files into the sandbox."""
    for file in files:
        new = copy / file.relative_to(folder)
        new.parent.mkdir(parents=True, exist_ok=True)
        try:
            if file.is_symlink() and not follow_links:
                new.symlink_to(link_target(file, folder))
                continue
            shutil.copyfile(file, new)
            found = file.stat()
        except FileNotFoundError:
            raise HostError("it changed while it was being copied", transient=True) from None
        new.chmod(0o755 if found.st_mode & 0o111 else 0o644)
        os.utime(new, (time.time(), min(found.st_mtime, time.time())))
