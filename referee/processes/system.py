"""All that differs between operating systems, but for a bot's pipes, which are in `child.py`.

`posix.py` and `windows.py` each define the names below, and `posix.py` says what they promise.
"""

import contextlib
import errno
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

if sys.platform == "win32":
    from referee.processes import windows as _own
else:
    from referee.processes import posix as _own

OPEN_FILE_LIMIT = _own.OPEN_FILE_LIMIT
RUNS_SCRIPTS = _own.RUNS_SCRIPTS
ProcessTree = _own.ProcessTree
changed_at = _own.changed_at
describe_exit = _own.describe_exit
is_executable = _own.is_executable
is_valid_name = _own.is_valid_name
lock_folder = _own.lock_folder
open_and_delete = _own.open_and_delete
program_at = _own.program_at
quote = _own.quote
replace_file = _own.replace_file
stop_signals = _own.stop_signals
sync = _own.sync
wait_for_typing = _own.wait_for_typing
with_file_limit = _own.with_file_limit

# What the system says when it has run out of something, or a disk of its own fails.
_SHORTAGES = "ENOSPC EDQUOT EFBIG EROFS EIO ESTALE EMFILE ENFILE ENOMEM EAGAIN"
MACHINE_ERRORS = {getattr(errno, name) for name in _SHORTAGES.split()}


def command_line(*words: object) -> str:
    """Return a command that can be pasted into the user's shell."""
    return " ".join(quote(str(word)) for word in words)


def is_path(word: str) -> bool:
    """Return whether a word has a folder in it, and so is not looked for on the PATH."""
    return bool(os.path.dirname(word))


def quotas(root: Path = Path("/")) -> Iterator[int]:
    """Yield the limits, in cores, of our control group and those above it, under version 1 or 2."""
    try:
        groups = [
            line.split(":", 2) for line in (root / "proc/self/cgroup").read_text().split("\n")
        ]
    except OSError:
        return
    for _, controllers, group in (each for each in groups if len(each) == 3):
        if controllers and "cpu" not in controllers.split(","):
            continue
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        own = Path(group.lstrip("/"))
        for place in (own, *own.parents):  # a container shows its own group as the top one
            folder = root / "sys/fs/cgroup" / ("cpu" if controllers else "") / place
            with contextlib.suppress(OSError, ValueError):
                quota, period = " ".join((folder / name).read_text() for name in files).split()
                if int(quota) > 0:
                    yield -(-int(quota) // int(period))


def usable_cores() -> int:
    """Return the cores that we may run on, within any quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *quotas()])


def remove_folder(folder: Path) -> None:
    """Delete a folder, even if a build has left parts of it that cannot be written."""
    with contextlib.suppress(OSError):
        folder.chmod(0o755)
    for parent, names, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in names):
            if not inner.is_symlink():
                inner.chmod(0o755)
    shutil.rmtree(folder, ignore_errors=True)
