"""The Windows side of `system.py`."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

assert sys.platform == "win32"

import pywintypes  # noqa: E402
import win32api  # noqa: E402
import win32con  # noqa: E402
import win32file  # noqa: E402
import win32job  # noqa: E402
import winerror  # noqa: E402

from referee.formats.text import is_portable_name  # noqa: E402

RUNS_SCRIPTS = False
OPEN_FILE_LIMIT = 4096
_PROGRAMS = ".exe", ".cmd", ".bat", ".com"
_LOCK_FILE = "._arena-lock"  # a name that is no part of any bot
_BUSY_SECONDS = 10  # for which a reader, or a virus scanner, may keep a file from being replaced
_SHARE_ALL = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE | win32file.FILE_SHARE_DELETE

is_valid_name = is_portable_name


class JobTree(subprocess.Popen[bytes]):
    """A process in a Job object, which ends all that it holds when its last handle is closed."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        import psutil

        self._job: Any = win32job.CreateJobObject(None, "")
        kind = win32job.JobObjectExtendedLimitInformation
        limits = win32job.QueryInformationJobObject(self._job, kind)
        limits["BasicLimitInformation"]["LimitFlags"] = (
            win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION  # with no dialog box
        )
        win32job.SetInformationJobObject(self._job, kind, limits)
        # It waits until it is in the job, so that no child of its own is left out.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | win32con.CREATE_SUSPENDED
        super().__init__(command, creationflags=flags, **options)
        handle = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, self.pid)
        win32job.AssignProcessToJobObject(self._job, handle)
        psutil.Process(self.pid).resume()

    def pids(self) -> set[int]:
        return set(
            win32job.QueryInformationJobObject(self._job, win32job.JobObjectBasicProcessIdList)
        )

    def kill(self) -> None:
        win32job.TerminateJobObject(self._job, 1)


ProcessTree = JobTree


def with_file_limit(command: Sequence[str], size: int) -> list[str]:
    return list(command)  # Windows has no such limit


def stop_signals() -> list[signal.Signals]:
    return [signal.SIGINT, signal.SIGBREAK]


def lock_folder(folder: Path) -> Callable[[], None] | None:
    try:
        handle = win32file.CreateFile(
            str(folder / _LOCK_FILE),
            win32file.GENERIC_WRITE,
            0,
            None,
            win32file.OPEN_ALWAYS,
            win32file.FILE_FLAG_DELETE_ON_CLOSE | win32file.FILE_ATTRIBUTE_HIDDEN,
            None,
        )
    except pywintypes.error as error:
        if error.winerror == winerror.ERROR_SHARING_VIOLATION:
            return None
        raise OSError(None, error.strerror, str(folder), error.winerror) from None
    return handle.Close


def sync(path: Path) -> None:
    if path.is_file():  # a folder cannot be flushed
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def replace_file(source: Path, target: Path) -> None:
    give_up = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if time.monotonic() > give_up:
                words = "another program has it open, or it may not be written"
                raise PermissionError(error.errno, words, str(target)) from None
            time.sleep(0.02)


def open_and_delete(path: Path) -> BinaryIO:
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_TEMPORARY))


def changed_at(path: Path) -> float:
    """Return the latest of its times. Here `st_ctime` is only the time of its creation."""
    found = path.lstat()
    flags = win32file.FILE_FLAG_BACKUP_SEMANTICS | win32file.FILE_FLAG_OPEN_REPARSE_POINT
    try:
        handle = win32file.CreateFile(
            str(path), 0x80, _SHARE_ALL, None, win32file.OPEN_EXISTING, flags, None
        )
        times = win32file.GetFileInformationByHandleEx(handle, win32file.FileBasicInfo)
    except pywintypes.error as error:
        raise OSError(None, error.strerror, str(path), error.winerror) from None
    changed: float = times["ChangeTime"].timestamp()
    return max(found.st_ctime, changed)


def program_at(path: str) -> str:
    return next((path + ending for ending in _PROGRAMS if os.path.isfile(path + ending)), path)


def is_executable(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return path.lower().endswith(_PROGRAMS) or file.read(2) == b"MZ"


def quote(word: str) -> str:
    """Quote a word for PowerShell. One that needs no quotes suits `cmd` too."""
    if re.fullmatch(r"[\w./\\-][\w./\\:=+@~%-]*", word):
        return word
    return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'"


def describe_exit(status: int) -> str:
    if status >= 0xC0000000:
        return f"crashed with the code {status:#X}".replace("0X", "0x")
    return f"exited with status {status}"


def wait_for_typing() -> None:
    pass  # Ctrl-C ends a read of the console
