"""The side of `system.py` for Linux and macOS."""

import fcntl
import os
import resource
import select
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

RUNS_SCRIPTS = True  # by their `#!` lines
OPEN_FILE_LIMIT = resource.getrlimit(resource.RLIMIT_NOFILE)[0]


class SessionTree(subprocess.Popen[bytes]):
    """A process that Ctrl-C does not reach, and whose `kill` ends its children too."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        super().__init__(command, start_new_session=True, **options)

    def kill(self) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)


ProcessTree = SessionTree


def with_file_limit(command: Sequence[str], size: int) -> list[str]:
    """Return a command that can write no file of over so many bytes."""
    return ["sh", "-c", f'ulimit -f {size // 512} 2>&-; exec "$@"', "sh", *command]


def stop_signals() -> list[signal.Signals]:
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # as under nohup
        return [signal.SIGINT, signal.SIGTERM]
    return [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def lock_folder(folder: Path) -> Callable[[], None] | None:
    """Take a lock that ends with this process. Return what releases it, or None if it is held."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError):
            return None
        raise
    return partial(os.close, descriptor)


def sync(path: Path) -> None:
    """Wait until a file's data, or a folder's names, are on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_file(source: Path, target: Path) -> None:
    """Move a file over another, even if that is being read."""
    source.replace(target)


def open_and_delete(path: Path) -> BinaryIO:
    """Open a file, which then lasts only until it is closed."""
    file = path.open("rb")
    path.unlink()
    return file


def changed_at(path: Path) -> float:
    """Return when a file was last written or moved. No user can set this time."""
    return path.lstat().st_ctime


def is_valid_name(name: str) -> bool:
    """Return whether a file can have this name."""
    return True


def program_at(path: str) -> str:
    """Return the file that a command means by this path."""
    return path


def is_executable(path: str) -> bool:
    return os.access(path, os.X_OK)


def quote(word: str) -> str:
    """Quote a word for the user's shell."""
    return shlex.quote(word)


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"


def wait_for_typing() -> None:
    """Wait for a line from a terminal, since a read would sleep through a Ctrl-C just before it."""
    while sys.stdin.isatty() and not select.select([sys.stdin], [], [], 0.2)[0]:
        pass
