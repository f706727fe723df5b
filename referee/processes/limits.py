"""Hold a bot, or its build, to its limits on memory, processes and disk."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from referee.formats.faults import Crash, Fault
from referee.formats.problems import Problem, ProblemKind
from referee.formats.text import megabytes
from referee.match.settings import ResourceLimits
from referee.processes.child import Child
from referee.processes.restraint import CpuRestraint
from referee.processes.sandbox import WRITABLE, largest_file
from referee.processes.usage import deleted_files, tree_of, usage_of, uses_over

_WRAPPERS = 2  # bubblewrap's own processes: one outside the sandbox, and one inside
_LEAST_FILE = 4096  # bytes, so that empty files count too
_NO_ROOM = re.compile(r"(?i)No space left on device|File (size limit exceeded|too large)|ENOSPC")
_NO_FORK = re.compile(
    r"(?i)can't start new thread|unable to create (new )?native thread|Cannot fork"
    r"|failed to (create new OS|spawn) thread|fork.*Resource temporarily unavailable"
    r"|BlockingIOError: \[Errno 11\]"
)
_FIXES = {
    Crash.OVER_MEMORY: "Use less, or have `memory` raised.",
    Crash.OVER_PROCESSES: "Start fewer, or have `processes` raised.",
    Crash.OVER_DISK: "Write less, or have `disk` raised.",
    Crash.OUT_OF_TURN: "Work only while a request is open, and set no thread's affinity.",
}


def problem_of_limit(fault: Fault) -> Problem | None:
    """Return the cause and the fix of a fault, if it is that a limit was passed."""
    if not isinstance(fault.reason, Crash) or fault.reason not in _FIXES:
        return None
    cause = f"{fault.detail[0].upper()}{fault.detail[1:]}."
    return Problem(cause, _FIXES[fault.reason], kind=ProblemKind.LIMIT)


def _size_of(folder: str) -> int:
    """Return the bytes that a folder takes. Parts that a build hid are made readable."""
    return sum(max(512 * found.st_blocks, _LEAST_FILE) for found in _files_in(folder))


def _files_in(top: str) -> Iterator[os.stat_result]:
    folders = [top]
    for folder in folders:
        with suppress(OSError):
            if not os.access(folder, os.R_OK | os.X_OK):
                os.chmod(folder, 0o755)
            for entry in list(os.scandir(folder)):
                with suppress(OSError):
                    yield entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)


class BuildFolder:
    """Measures how much a build has written to its folder."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._device = os.stat(path).st_dev
        self._before = _size_of(path)

    def growth(self, pids: list[int]) -> int:
        unlisted = {f.st_ino: f.st_blocks for f in deleted_files(pids) if f.st_dev == self._device}
        return _size_of(self._path) + 512 * sum(unlisted.values()) - self._before


def _temporary_bytes(pids: list[int]) -> int:
    """Return what the sandbox's own folders hold."""
    for pid in pids:
        with suppress(OSError):
            mounts = [os.statvfs(f"/proc/{pid}/root{folder}") for folder in WRITABLE]
            return sum((each.f_blocks - each.f_bfree) * each.f_frsize for each in mounts)
    return 0


class LimitMonitor:
    """Checks what a child process uses. Outside the sandbox, only its memory can be limited."""

    def __init__(
        self,
        child: Child,
        limits: ResourceLimits,
        sandboxed: bool,
        folder: BuildFolder | None = None,
    ) -> None:
        """Watch `child`. If it is a build, `folder` is the one that it may write to."""
        self.turns = CpuRestraint(child.pid) if sandboxed else None
        self._child = child
        self._limits = limits
        self._folder = folder
        self._who = "its build" if folder else "it"

    def check(self) -> Fault | None:
        """Return the fault of a limit that has been passed, if one has."""
        if self.turns:
            reason = self._check_sandbox(self.turns)
        else:
            is_over = self._limits.memory and uses_over(self._child.pids(), self._limits.memory)
            reason = Crash.OVER_MEMORY if is_over else None
        return self._fault(reason) if reason else None

    def _check_sandbox(self, turns: CpuRestraint) -> Crash | None:
        memory = self._limits.memory
        processes = self._limits.processes
        disk = self._limits.disk
        assert memory and processes and disk
        tree = tree_of(self._child.pid)
        if sum(map(len, tree.values())) > _WRAPPERS + processes:
            return Crash.OVER_PROCESSES
        usage = usage_of(tree)
        own = list(tree)[_WRAPPERS:]
        if usage.resident > memory and uses_over(own, memory):
            return Crash.OVER_MEMORY
        if _temporary_bytes(own) + (self._folder.growth(own) if self._folder else 0) > disk:
            return Crash.OVER_DISK
        return None if turns.review(tree, usage.seconds) else Crash.OUT_OF_TURN

    def kernel_refusal_in(self, output: str) -> Fault | None:
        """Return the fault of a child that has died because the kernel held it to a limit."""
        if self.turns and _NO_ROOM.search(output):
            disk = self._limits.disk or 0
            if (most := largest_file(disk)) < disk and "space left" not in output:
                words = f"wrote a file of over {megabytes(most)}, this machine's `ulimit -f`"
                return Fault(Crash.OVER_DISK, f"{self._who} {words}")
            return self._fault(Crash.OVER_DISK)
        if self.turns and os.getuid() and _NO_FORK.search(output):
            return self._fault(Crash.OVER_PROCESSES)
        return None

    def _fault(self, reason: Crash) -> Fault:
        limits = self._limits
        words = {
            Crash.OVER_MEMORY: f"used more than its {megabytes(limits.memory or 0)} of memory",
            Crash.OVER_PROCESSES: f"had more than its {limits.processes} processes and threads",
            Crash.OVER_DISK: f"wrote more than its {megabytes(limits.disk or 0)} of disk",
            Crash.OUT_OF_TURN: "went on working out of turn or on several cores, though held back",
        }
        return Fault(reason, f"{self._who} {words[reason]}")
