"""The few calls to the operating system that differ between systems."""

import contextlib
import errno
import os
import shutil
import signal
from collections.abc import Iterator
from pathlib import Path

# What the system says when it has run out of something, or a disk of its own fails.
MACHINE_ERRORS = {
    getattr(errno, f"E{name}", None)
    for name in (
        "NOSPC",
        "DQUOT",
        "FBIG",
        "ROFS",
        "IO",
        "STALE",
        "MFILE",
        "NFILE",
        "NOMEM",
        "AGAIN",
    )
} - {None}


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


def widen_pipe(descriptor: int) -> None:
    """Enlarge a pipe so that a whole batch fits in one write. Only Linux allows this."""
    import fcntl

    with contextlib.suppress(OSError, AttributeError):
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 18)


def try_lock(descriptor: int) -> bool:
    """Take a lock that ends with this process. Return False if another process holds it."""
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def remove_folder(folder: Path) -> None:
    """Delete a folder, even if a build has left parts of it that cannot be written."""
    with contextlib.suppress(OSError):
        folder.chmod(0o755)
    for parent, names, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in names):
            if not inner.is_symlink():
                inner.chmod(0o755)
    shutil.rmtree(folder, ignore_errors=True)


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
