"""Keep two copies of a run's saved answers and calls in step. Their files only ever grow."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

Tails: TypeAlias = dict[str, tuple[int, bytes]]  # by a file's name, an offset and what follows it


def sizes_in(root: Path) -> dict[str, int]:
    sizes = {}
    for path in (*root.glob("answers/*/*.jsonl"), *root.glob("calls/*/*.jsonl")):
        with suppress(FileNotFoundError):  # its games have just been logged
            sizes[path.relative_to(root).as_posix()] = path.stat().st_size
    return sizes


def tails_in(root: Path, known: Mapping[str, int]) -> Tails:
    """Return what the files hold beyond the sizes that the other copy is `known` to have."""
    tails = {}
    for name, size in sizes_in(root).items():
        if size > (offset := known.get(name, 0)):
            with suppress(FileNotFoundError), (root / name).open("rb") as file:
                file.seek(offset)
                tails[name] = offset, file.read()
    return tails


def extend(root: Path, tails: Tails) -> None:
    for name, (_, data) in tails.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(data)
