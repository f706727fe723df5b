"""Read an entry from a git repository.

Nothing is ever checked out, so no hook, filter or submodule can run.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from arena.config.entry import Entry
from arena.entries.failures import HostError, InvalidEntry
from arena.entries.gitcommand import git, start_git
from arena.entries.unpacking import MAX_LISTED, ArchiveMember, too_many_files, unpack
from referee.formats.text import excerpt
from referee.processes.system import quote

_HEADS = "refs/heads/"
_USUAL_BRANCHES = "main", "master", "trunk"
_REF_PATTERNS = "{}", "refs/{}", "refs/tags/{}", "refs/heads/{}", "refs/remotes/{}"
_WHOLE_ID = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_FETCH = "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"


class Revision(NamedTuple):
    """A folder of a repository, at one commit."""

    repository: str
    path: str  # within it
    commit: str  # its id; before a fetch, perhaps the start of one, or with steps such as `~4`
    ref: str | None = None  # the full name of the branch or tag that leads to it
    follows_head: bool = False  # whether the repository's HEAD chose that ref
    warning: str = ""  # why another branch may have been meant
    sha256: bool = False

    @property
    def branch(self) -> str | None:
        return self.ref.removeprefix(_HEADS) if self.ref and self.ref.startswith(_HEADS) else None


def _default_branch(commits: Mapping[str, str], head: str, last: str | None) -> tuple[str, str]:
    """Return the ref to use if an entry names none, and a warning if another may be meant."""
    branches = [name.removeprefix(_HEADS) for name in commits if name.startswith(_HEADS)]
    usual = [name for name in _USUAL_BRANCHES if name in branches]
    if "HEAD" in commits:
        chosen = head.removeprefix(_HEADS)
        rivals = usual
    elif branches:  # a bare repository's HEAD may name `master` when only `main` was pushed
        chosen = next(name for name in (*usual, last, *branches) if name in branches)
        rivals = usual or branches
    else:
        raise InvalidEntry("its repository has no commits", "Push the bot to it.")
    ref = _HEADS + chosen if chosen in branches else "HEAD"
    others = [name for name in rivals if commits[_HEADS + name] != commits[ref]]
    warning = (
        f"The branch is in doubt: {excerpt(chosen or 'HEAD', 60)} is taken, and the repository also"
        f" has {excerpt(', '.join(others))}. Say which with `ref`, or point its HEAD at one."
    )
    return ref, warning if others else ""


def _incomplete_clone(place: str) -> InvalidEntry | None:
    """Return an error if a repository on this machine lacks some of its history or its files."""
    folder = place.removeprefix("file://")
    if not os.path.isdir(folder):
        return None
    fetch = f"git -C {quote(folder.removesuffix('/.git'))} fetch"
    if git(None, "-C", folder, "rev-parse", "--is-shallow-repository").strip() == "true":
        return InvalidEntry(
            "its repository is a shallow clone, which does not reach back to that revision",
            f"Run `{fetch} --unshallow`, or in GitHub Actions set `fetch-depth: 0`.",
        )
    settings = git(None, "-C", folder, "config", "--list")
    if re.search(r"(?m)^(remote\..*\.promisor=true|extensions\.partialclone=)", settings):
        return InvalidEntry(
            "its repository is a partial clone, which lacks the files of that revision",
            f"Fetch them with `{fetch} --refetch --no-filter`.",
        )
    return None


def _split_steps(ref: str) -> tuple[str, str]:
    """Split a revision such as `main~4` into its name and its steps."""
    name, steps, _ = re.split(r"([~^][\d~^]*)\Z|\Z", ref, maxsplit=1)
    return name, steps or ""


def _in_work_tree(entry: Entry) -> Revision:
    """Find FOLDER@REVISION, as git itself reads it in that folder."""

    def parse(*words: str) -> str:
        return git(None, "-C", entry.place, "rev-parse", *words)

    try:
        home, prefix = parse("--absolute-git-dir", "--show-prefix").split("\n")[:2]
    except InvalidEntry:
        problem = f"{entry.place} is not in a git repository"
        raise InvalidEntry(problem, "Commit it to one.") from None
    name, steps = _split_steps(entry.ref or "HEAD")
    try:
        wanted = parse("--verify", "--end-of-options", f"{entry.ref}").strip()
        commit = parse("--verify", f"{wanted}^{{commit}}").strip()
    except HostError:
        problem = f"its repository has no revision `{excerpt(entry.ref or '')}`"
        missing = InvalidEntry(problem, "`git log --oneline --all` lists them.")
        raise _incomplete_clone(home) or missing from None
    ref = None if steps else parse("--verify", "--symbolic-full-name", name).strip() or None
    return Revision(home, prefix.rstrip("/"), commit, ref, sha256=len(commit) == 64)


def find_revision(entry: Entry, last_branch: str | None = None) -> Revision:
    """Find the entry's revision, as far as the repository's list of refs shows."""
    if entry.in_work_tree:
        return _in_work_tree(entry)
    lines = git(None, "ls-remote", "--symref", "--", entry.place).splitlines()
    listed = [line.partition("\t") for line in lines]
    head = next((to[5:] for to, _, name in listed if name == "HEAD" and to[:5] == "ref: "), "")
    commits = {name: commit for commit, _, name in listed if commit[:5] != "ref: "}
    sha256 = any(len(commit) == 64 for commit in commits.values())
    at = partial(Revision, entry.place, entry.path, sha256=sha256)
    name, steps = _split_steps(entry.ref or "HEAD")
    if name in ("HEAD", "@", ""):
        ref, warning = _default_branch(commits, head, last_branch)
        return at(commits[ref] + steps, ref, follows_head=True, warning=warning)
    # Git's own order, and last the branch that a clone would know as `origin/NAME`.
    tried = [pattern.format(name) for pattern in _REF_PATTERNS]
    tried.append(_HEADS + name.removeprefix("origin/"))
    found = [ref for ref in dict.fromkeys(tried) if ref in commits]
    if found and not _WHOLE_ID.fullmatch(name.lower()):
        warning = ""
        if found[:2] == [f"refs/tags/{name}", _HEADS + name]:
            shown = excerpt(name, 60)
            warning = f"The tag {shown} is taken. For the branch of that name, write heads/{shown}."
        return at(commits[found[0]] + steps, found[0], warning=warning)
    if re.fullmatch("(?i)[0-9a-f]{4,64}", name):
        return at(name.lower() + steps)
    raise InvalidEntry(
        f"its repository has no branch or tag `{excerpt(name)}`", "Push it, or mend `ref`."
    )


def _fetch_commit(repository: Path, revision: Revision) -> str:
    """Fetch a revision with as little history as will do, and return its commit's whole id."""

    def fetched(*words: str) -> str:
        git(repository, *_FETCH, *words)
        commit, kind = _look_up(repository, f"{revision.commit}^{{commit}}")
        return commit if kind == "commit" else ""

    refs = [revision.ref] if revision.ref else []
    for tip in [*refs, revision.commit] if _WHOLE_ID.fullmatch(revision.commit) else ():
        # Some servers give no commit by its id, and some none without its history.
        with suppress(HostError):
            if commit := fetched("--depth=1", "--", revision.repository, tip):
                return commit
    whole = ["--unshallow"] if (repository / "shallow").exists() else []
    every = "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"
    try:
        commit = fetched(*whole, "--update-shallow", "--", revision.repository, *(refs or every))
    except HostError as error:
        raise _incomplete_clone(revision.repository) or error from None
    if not commit:
        problem = f"its repository has no commit `{excerpt(revision.commit)}`"
        raise _incomplete_clone(revision.repository) or InvalidEntry(problem, "Mend `ref`.")
    return commit


def _look_up(repository: Path, name: str) -> tuple[str, str]:
    """Return an object's id and its kind, which is "missing" if there is none."""
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with start_git(repository, "cat-file", "--batch-check", **pipes) as process:
        words = process.communicate(os.fsencode(name) + b"\n")[0].decode(errors="replace").split()
    return (words[0], words[1]) if len(words) == 3 and words[2].isdigit() else ("", "missing")


def fetch(revision: Revision, folder: Path) -> tuple[Revision, list[str]]:
    """Write a revision's files into the folder. Return it with its whole id, and its submodules."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        repository = Path(scratch).absolute()
        hashes = ["--object-format=sha256"] if revision.sha256 else []
        git(repository, "init", "--quiet", "--bare", "--template=", *hashes)
        commit = _fetch_commit(repository, revision)
        tree, kind = _look_up(repository, f"{commit}:{revision.path}")
        if kind == "blob":
            raise InvalidEntry(
                f"its `path`, {excerpt(revision.path)}, is a file and not a folder",
                "Name the folder that holds the bot, or leave `path` out.",
            )
        if kind != "tree":
            raise InvalidEntry(
                f"its repository has no `{excerpt(revision.path)}`", "Push it, or mend `path`."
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
) -> Iterator[ArchiveMember]:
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
    *lines, rest = listing.stdout.read(300 * MAX_LISTED).split(b"\0")
    if rest or listing.stdout.read(1):
        raise too_many_files()
    for line in lines:
        about, _, name = line.partition(b"\t")
        mode, kind, blob, size = about.split()
        if kind == b"blob":
            yield ArchiveMember(
                os.fsdecode(name), int(size), int(mode, 8), partial(write, blob, int(size))
            )
        else:
            submodules.append(os.fsdecode(name))
