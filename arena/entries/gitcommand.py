"""Run git on a stranger's repository, with no hooks, no prompts and a size cap."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import trio

from arena.entries.failures import HostError, InvalidEntry
from arena.entries.unpacking import MAX_PACKED_BYTES
from referee.match.credentials import without_login
from referee.processes.system import ProcessTree, with_file_limit

_SECONDS = 120
_SETTINGS = (
    *("core.hooksPath=/dev/null", "fetch.unpackLimit=1", "gc.auto=0", "maintenance.auto=false"),
    *("core.askPass=", "credential.interactive=false"),
)
_UNSET = (
    *("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_NAMESPACE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "SSH_ASKPASS"),
)
_SET = {
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    "GIT_ASKPASS": "",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_DEFAULT_HASH": "sha1",  # a repository that uses SHA-256 is asked for by name
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
    "LC_ALL": "C",  # its messages are read below
}
_PRIVATE = (
    r"could not read (Username|Password)|unable to get password|Authentication failed"
    r"|denied \(publickey|error: 40[13]"
)
_ABSENT = (
    r"not appear to be a git repo|not a git repo|(?i:repository).* not (found|exported)|not allowed"
)
_HOST_FAULT = (
    r"No space left|quota exceeded|Permission denied|Host key verif|Read-only file|cannot run"
)


def start_git(repository: Path | None, *words: str, **pipes: Any) -> "subprocess.Popen[bytes]":
    if not shutil.which("git"):
        raise HostError("git is not installed (Debian or Ubuntu: apt install git)")
    env = {name: value for name, value in os.environ.items() if name not in _UNSET} | _SET
    env |= {"GIT_DIR": str(repository)} if repository else {}
    command = ["git", *chain.from_iterable(("-c", each) for each in _SETTINGS), *words]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | pipes
    # In a session of its own, ssh cannot stop to ask for a password.
    return ProcessTree(with_file_limit(command, MAX_PACKED_BYTES), env=env, **pipes)


def _finish(process: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
    """Wait for git, and return its output and its errors.

    On a trio thread, this can be cancelled.
    """
    for _ in range(10 * _SECONDS):
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.1)
        with suppress(RuntimeError):
            trio.from_thread.check_cancelled()
    raise HostError(f"git took over {_SECONDS} s to reach its repository")


def _failure(said: str) -> InvalidEntry | HostError:
    """Classify a failure of git.

    Any that is not known to be the entry's fault is this machine's.
    """
    if re.search(_PRIVATE, said):
        return InvalidEntry(
            f"its repository is private or is not there: the server asks for a login\n{said}",
            "Check its address, and make it public or let the league's machine read it.",
        )
    if re.search("dubious ownership|unsafe repository", said):
        remedy = re.search("git config .*", said)
        how = f" If you trust that user, run: {remedy[0]}" if remedy else ""
        return HostError(f"git will not read a repository that another user owns.{how}")
    if re.search(_ABSENT, said) and not re.search(_HOST_FAULT, said):
        return InvalidEntry(
            f"there is no git repository at its address\n{said}", "Check the address."
        )
    last = " ".join(said.split())[-300:]
    return HostError(
        f"git could not read its repository: {last}", transient=not re.search(_HOST_FAULT, said)
    )


def git(repository: Path | None, *words: str) -> str:
    """Return what a git command prints, or raise `InvalidEntry` or `HostError`."""
    with start_git(repository, *words, stderr=subprocess.PIPE) as process:
        try:
            output, errors = _finish(process)
        finally:
            process.kill()
    if not process.returncode:
        return output.decode(errors="replace")
    packs = repository.glob("objects/pack/*") if repository else ()
    if any(pack.stat().st_size >= MAX_PACKED_BYTES for pack in packs):
        raise InvalidEntry(
            f"what must be fetched for it is over the limit of {MAX_PACKED_BYTES >> 20} MB",
            "Name a branch, a tag or a whole commit id, for which no history is fetched.",
        )
    raise _failure(without_login(errors.decode(errors="replace").strip()))
