"""Which files make up a bot: to notice that it has changed, and to ship it to a cluster."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

import bots
from referee.match import Entrant

_BIG = 64 << 20  # a larger file is known by its size and its first bytes


def files_in(folder: Path) -> Iterator[Path]:
    """All but hidden files, caches, virtual environments and runs."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name != "__pycache__"
            and not any(Path(parent, name, sign).exists() for sign in ("run.json", "pyvenv.cfg"))
        )
        for name in sorted(names):
            if not name.startswith(".") and name != "run.json" and Path(parent, name).is_file():
                yield Path(parent, name)


def fingerprint(entrant: Entrant) -> str:
    folder = Path(entrant.dir)
    if entrant.kind == "house":
        folder = Path(bots.__file__).parent
        files = [path for path in files_in(folder) if path.suffix in (".py", ".npz")]
    elif entrant.kind == "folder":
        files = [
            path
            for path in files_in(folder)
            if path.suffix not in (".jsonl", ".log", ".html") and path.name != "roundrobin.yaml"
        ]
    else:  # its folder holds other things too, so only the files that its commands name count
        named = (folder / word for word in (*entrant.run, *entrant.build))
        files = [path for path in named if os.path.isfile(path)]
    digest = hashlib.blake2b(digest_size=16)
    for path in files:
        with contextlib.suppress(OSError), path.open("rb") as file:
            label = f"{os.path.relpath(path, folder)} {path.stat().st_size}"
            digest.update(os.fsencode(label) + file.read(_BIG))
    return digest.hexdigest()
