"""Which files make up a bot: to notice that it has changed, and to ship it to a cluster."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from bots.house import house_version
from referee.match import Entrant

_BIG = 16 << 20  # a larger file is known by its size, its date and its first bytes
_OUTPUT = ".jsonl", ".log", ".html"  # these may lie in a bot's folder, and are no part of it
_NO_PART_OF_A_BOT = "run.json", "league.json", "pyvenv.cfg"  # nor is a folder with one of these


def files_in(folder: Path, through_links: bool = False) -> Iterator[Path]:
    """All but hidden files, caches, virtual environments and runs."""
    entered = set()
    for parent, folders, names in os.walk(folder, followlinks=through_links):
        if (real := os.path.realpath(parent)) in entered:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name != "__pycache__"
            and not any(Path(parent, name, sign).exists() for sign in _NO_PART_OF_A_BOT)
        )
        for name in sorted(names):
            if not name.startswith(".") and name != "run.json" and Path(parent, name).is_file():
                yield Path(parent, name)


def _own_files(entrant: Entrant, through_links: bool) -> list[Path]:
    folder = Path(entrant.dir)
    if entrant.kind == "folder":
        files = files_in(folder, through_links)
        return [f for f in files if f.suffix not in _OUTPUT and f.name != "roundrobin.yaml"]
    # Its folder holds other things too, so only the files that its commands name count.
    named = (folder / word for word in (*entrant.run, *entrant.build))
    return [path for path in named if os.path.isfile(path)]


@lru_cache(maxsize=1 << 16)
def _digest(path: Path, size: int, modified_ns: int) -> bytes:
    with path.open("rb") as file:
        data = file.read() if size <= _BIG else b"%d %d " % (size, modified_ns) + file.read(1 << 16)
    return blake2b(data, digest_size=16).digest()


def version_of(entrant: Entrant) -> str:
    """A short name for the bot's files, command and variables as they are now."""
    if entrant.partner:
        return "+".join(map(version_of, entrant.members))
    if entrant.kind == "house":
        return house_version(entrant.run[-1])
    folder = Path(entrant.dir)
    words = [word for word in entrant.run if not os.path.isfile(folder / word)]
    version = blake2b(repr((words, sorted(entrant.env.items()))).encode(), digest_size=6)
    for path in _own_files(entrant, through_links=True):
        with suppress(OSError):
            found = path.stat()
            place = os.path.relpath(path, folder) if entrant.kind == "folder" else ""
            version.update(os.fsencode(place) + _digest(path, found.st_size, found.st_mtime_ns))
    return version.hexdigest()


def version_then(entrant: Entrant, fingerprint: str) -> str:
    """The version that played in a run of the first release, which kept only a `fingerprint`."""
    if entrant.kind == "house":
        return house_version(entrant.run[-1], first=True)
    digest = blake2b(digest_size=16)
    for path in _own_files(entrant, through_links=False):
        with suppress(OSError), path.open("rb") as file:
            label = f"{os.path.relpath(path, entrant.dir)} {path.stat().st_size}"
            digest.update(os.fsencode(label) + file.read(64 << 20))
    return version_of(entrant) if digest.hexdigest() == fingerprint else fingerprint[:12]


class VersionWatch:
    """Bots' versions through a run. Looking takes at most a fiftieth of the time for each."""

    def __init__(self, bots: Iterable[Entrant]) -> None:
        self._bots = {bot.name: bot for bot in bots}
        self._known: dict[str, str] = {}
        self._next_look: dict[str, float] = {}

    def __call__(self, name: str) -> str:
        if (began := time.monotonic()) >= self._next_look.get(name, 0):
            self._known[name] = version_of(self._bots[name])
            self._next_look[name] = began + min(50 * (time.monotonic() - began), 10)
        return self._known[name]
