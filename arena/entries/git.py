"""Reading an entry from a git repository.

Nothing is ever checked out, so no hook, filter or submodule can run.
"""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import trio

from arena.config import Entry
from arena.entries.unpacking import MAX_ENTRY_BYTES, MAX_FILES, TOO_BIG, Member, Unusable, unpack

_SECONDS = 120
_SETTINGS = "core.hooksPath=/dev/null", "fetch.unpackLimit=1", "gc.auto=0", "maintenance.auto=false"


def _start(repository: Path | None, *words: str, **pipes: Any) -> "subprocess.Popen[bytes]":
    if not shutil.which("git"):
        raise Unusable("git is not installed (Debian or Ubuntu: apt install git)")
    ours = "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"  # as in a hook
    env = {name: value for name, value in os.environ.items() if name not in ours}
    env |= {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
    env |= {"GIT_DIR": str(repository)} if repository else {}
    capped = [
        "sh",
        "-c",
        f'ulimit -f {MAX_ENTRY_BYTES // 512}; exec "$@"',
        "sh",
    ]  # each file's size
    command = [*capped, "git", *chain.from_iterable(("-c", each) for each in _SETTINGS), *words]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | pipes
    # In a session of its own, ssh cannot stop to ask for a password.
    return subprocess.Popen(command, env=env, start_new_session=True, **pipes)


def _finish(process: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
    """Its output and its errors. On one of trio's threads, the wait can be cancelled."""
    for _ in range(10 * _SECONDS):
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.1)
        with suppress(RuntimeError):
            trio.from_thread.check_cancelled()
    raise Unusable(f"git took over {_SECONDS} s to reach its repository")


def _git(repository: Path | None, *words: str) -> str:
    with _start(repository, *words, stderr=subprocess.PIPE) as process:
        try:
            output, errors = _finish(process)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        packs = repository.glob("objects/pack/*") if repository else ()
        if any(pack.stat().st_size >= MAX_ENTRY_BYTES for pack in packs):
            raise Unusable(TOO_BIG)
        said = errors.decode(errors="replace").strip()
        raise Unusable(f"git could not read its repository:\n{said}")
    return output.decode(errors="replace")


def find_commit(entry: Entry) -> tuple[str, str | None]:
    """The commit that the entry stands at, and the branch or tag that it is on."""
    listed = (line.split("\t") for line in _git(None, "ls-remote", "--", entry.place).splitlines())
    commits = {name: commit for commit, name in listed}
    ref, branches = entry.ref, [name for name in commits if name.startswith("refs/heads/")]
    # A bare repository's HEAD may name `master` when only `main` was pushed.
    names = [f"refs/heads/{ref}", f"refs/tags/{ref}", ref] if ref else ["HEAD", *branches[:1]]
    for name in names:
        if name in commits:
            return commits[name], name
    if ref and re.fullmatch("[0-9a-f]{6,64}", ref):
        return ref, None
    raise Unusable(f"its repository has no branch or tag `{ref}`" if ref else "it has no commits")


def fetch(entry: Entry, folder: Path) -> None:
    commit, name = find_commit(entry)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        repository = Path(scratch).absolute()
        _git(repository, "init", "--quiet", "--bare", "--template=")
        depth, wanted = (["--depth=1"], name) if name else ([], "refs/heads/*:refs/heads/*")
        flags = "--quiet", "--no-tags", "--no-recurse-submodules", *depth
        _git(repository, "fetch", *flags, "--", entry.place, wanted)
        tree = f"{'FETCH_HEAD' if name else commit}:{entry.path}"
        if _git(repository, "rev-parse", "--revs-only", tree) == "":
            raise Unusable(f"its repository has no `{entry.path or commit}`")
        with (
            _start(repository, "ls-tree", "-r", "-l", "-z", tree) as listing,
            _start(repository, "cat-file", "--batch", stdin=subprocess.PIPE) as blobs,
        ):
            unpack(_members(listing, blobs), folder)


def _members(
    listing: "subprocess.Popen[bytes]", blobs: "subprocess.Popen[bytes]"
) -> Iterator[Member]:
    def write(blob: bytes, size: int, file: BinaryIO) -> None:
        assert blobs.stdin and blobs.stdout
        blobs.stdin.write(blob + b"\n")
        blobs.stdin.flush()
        blobs.stdout.readline()
        file.write(blobs.stdout.read(size))
        blobs.stdout.readline()

    assert listing.stdout
    # A tiny repository can list billions of files, so only enough is read to pass the limit.
    *lines, rest = listing.stdout.read(400 * MAX_FILES).split(b"\0")
    for line in lines:
        about, _, name = line.partition(b"\t")
        mode, kind, blob, size = about.split()
        if kind == b"blob":
            yield Member(
                os.fsdecode(name), int(size), int(mode, 8), partial(write, blob, int(size))
            )
    if rest or listing.stdout.read(1):
        raise Unusable(f"it holds over the limit of {MAX_FILES:,} files")
