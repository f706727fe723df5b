"""Reading an entry from a git repository.

Nothing is ever checked out, so no hook, filter or submodule can run.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from arena.config import Entry
from arena.entries.failures import Setback, Unusable
from arena.entries.gitcommand import git, start_git
from arena.entries.unpacking import MAX_FILES, MAX_LISTED, Member, unpack
from referee.formats import excerpt

_HEADS = "refs/heads/"
_USUAL_BRANCHES = "main", "master", "trunk"
_FETCH = "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"


class Revision(NamedTuple):
    commit: str  # its id; before a fetch, perhaps the start of one, or with steps such as `~4`
    ref: str | None  # the full name of the branch or tag that leads to it
    doubt: str = ""  # why another branch may have been meant
    sha256: bool = False

    @property
    def branch(self) -> str | None:
        return self.ref.removeprefix(_HEADS) if self.ref and self.ref.startswith(_HEADS) else None


def _default_branch(commits: Mapping[str, str], head: str, last: str | None) -> tuple[str, str]:
    """The ref that an entry means when it names none, and any doubt about that."""
    branches = [name.removeprefix(_HEADS) for name in commits if name.startswith(_HEADS)]
    usual = [name for name in _USUAL_BRANCHES if name in branches]
    if "HEAD" in commits:
        chosen, rivals = head.removeprefix(_HEADS), usual
    elif branches:  # a bare repository's HEAD may name `master` when only `main` was pushed
        chosen = next(name for name in (*usual, last, *branches) if name in branches)
        rivals = usual or branches
    else:
        raise Unusable("its repository has no commits", "Push the bot to it.")
    ref = _HEADS + chosen if chosen in branches else "HEAD"
    others = [name for name in rivals if commits[_HEADS + name] != commits[ref]]
    doubt = (
        f"The branch is in doubt: {excerpt(chosen or 'HEAD', 60)} is taken, and the repository also"
        f" has {excerpt(', '.join(others))}. Say which with `ref`, or point its HEAD at one."
    )
    return ref, doubt if others else ""


def _by_its_commit(entry: Entry) -> Entry:
    """An entry in a work tree, as its repository, its commit and its path there."""
    if not entry.in_work_tree:
        return entry
    asking = "-C", entry.place, "rev-parse"
    try:
        home, prefix = git(None, *asking, "--absolute-git-dir", "--show-prefix").split("\n")[:2]
    except Unusable:
        raise Unusable(f"{entry.place} is not in a git repository", "Commit it to one.") from None
    try:
        wanted = git(None, *asking, "--verify", "--end-of-options", f"{entry.ref}").strip()
        commit = git(None, *asking, "--verify", f"{wanted}^{{commit}}").strip()
    except Setback:
        problem = f"its repository has no revision `{excerpt(entry.ref or '')}`"
        raise Unusable(problem, "`git log --oneline --all` lists them.") from None
    return replace(entry, place=home, ref=commit, path=prefix.rstrip("/"), in_work_tree=False)


def find_revision(entry: Entry) -> Revision:
    """Where the entry stands, as far as the repository's list of refs shows."""
    entry = _by_its_commit(entry)
    lines = git(None, "ls-remote", "--symref", "--", entry.place).splitlines()
    listed = [line.partition("\t") for line in lines]
    head = next((to[5:] for to, _, name in listed if name == "HEAD" and to[:5] == "ref: "), "")
    commits = {name: commit for commit, _, name in listed if commit[:5] != "ref: "}
    sha256 = any(len(commit) == 64 for commit in commits.values())
    base, steps, _ = re.split(r"([~^][\d~^]*)\Z|\Z", entry.ref or "HEAD", maxsplit=1)
    if base in ("HEAD", "@", ""):
        ref, doubt = _default_branch(commits, head, entry.last_branch)
        return Revision(commits[ref] + (steps or ""), ref, doubt, sha256)
    plain = base.removeprefix("origin/")
    for ref in (_HEADS + base, f"refs/tags/{base}", base, _HEADS + plain):
        if ref in commits:
            return Revision(commits[ref] + (steps or ""), ref, sha256=sha256)
    if re.fullmatch("(?i)[0-9a-f]{4,64}", base):
        return Revision(base.lower() + (steps or ""), None, sha256=sha256)
    raise Unusable(
        f"its repository has no branch or tag `{excerpt(base)}`", "Push it, or mend `ref`."
    )


def _bring(repository: Path, entry: Entry, revision: Revision) -> str:
    """Fetch a revision, with as little history as will do. Gives its commit's whole id."""
    is_whole = re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", revision.commit)
    if is_whole:
        # Some servers give no commit by its id, and some none without its history.
        with suppress(Setback):
            git(
                repository, *_FETCH, "--depth=1", "--", entry.place, revision.ref or revision.commit
            )
            return git(repository, "rev-parse", "FETCH_HEAD^{commit}").strip()
    every = "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"
    git(repository, *_FETCH, "--", entry.place, *([revision.ref] if revision.ref else every))
    wanted = "FETCH_HEAD" if is_whole and revision.ref else revision.commit
    commit, kind = _look_up(repository, f"{wanted}^{{commit}}")
    if kind != "commit":
        raise Unusable(f"its repository has no commit `{excerpt(entry.ref or '')}`", "Mend `ref`.")
    return commit


def _look_up(repository: Path, name: str) -> tuple[str, str]:
    """An object's id and its kind, which is "missing" if there is none."""
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with start_git(repository, "cat-file", "--batch-check", **pipes) as process:
        words = process.communicate(os.fsencode(name) + b"\n")[0].decode(errors="replace").split()
    return (words[0], words[1]) if len(words) == 3 and words[2].isdigit() else ("", "missing")


def fetch(entry: Entry, folder: Path) -> tuple[Revision, list[str]]:
    """Write the entry's files into the folder. Gives its revision, and its submodules' paths."""
    revision = find_revision(entry := _by_its_commit(entry))
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        repository = Path(scratch).absolute()
        hashes = ["--object-format=sha256"] * revision.sha256
        git(repository, "init", "--quiet", "--bare", "--template=", *hashes)
        commit = _bring(repository, entry, revision)
        tree, kind = _look_up(repository, f"{commit}:{entry.path}")
        if kind == "blob":
            raise Unusable(
                f"its `path`, {excerpt(entry.path)}, is a file and not a folder",
                "Name the folder that holds the bot, or leave `path` out.",
            )
        if kind != "tree":
            raise Unusable(
                f"its repository has no `{excerpt(entry.path)}`", "Push it, or mend `path`."
            )
        submodules: list[str] = []
        with (
            start_git(repository, "ls-tree", "-r", "-l", "-z", tree) as listing,
            start_git(repository, "cat-file", "--batch", stdin=subprocess.PIPE) as blobs,
        ):
            unpack(_members(listing, blobs, submodules), folder)
    return revision._replace(commit=commit), submodules


def _members(
    listing: "subprocess.Popen[bytes]", blobs: "subprocess.Popen[bytes]", submodules: list[str]
) -> Iterator[Member]:
    def write(blob: bytes, size: int, file: BinaryIO) -> None:
        assert blobs.stdin and blobs.stdout
        blobs.stdin.write(blob + b"\n")
        blobs.stdin.flush()
        blobs.stdout.readline()
        for start in range(0, size, 1 << 20):
            file.write(blobs.stdout.read(min(size - start, 1 << 20)))
        blobs.stdout.readline()

    assert listing.stdout
    # A tiny repository can list billions of files, so only enough is read to pass the limit.
    *lines, rest = listing.stdout.read(150 * MAX_LISTED).split(b"\0")
    if rest or listing.stdout.read(1):
        raise Unusable(f"it holds over the limit of {MAX_FILES:,} files")
    for line in lines:
        about, _, name = line.partition(b"\t")
        mode, kind, blob, size = about.split()
        if kind == b"blob":
            yield Member(
                os.fsdecode(name), int(size), int(mode, 8), partial(write, blob, int(size))
            )
        else:
            submodules.append(os.fsdecode(name))
