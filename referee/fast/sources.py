"""Tell whether the compiled modules are up to date, and load the sources where they are not."""

import os
import zlib
from collections.abc import Iterable, Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader

BUILD_ERROR = "build-error.txt"  # in this folder, after a build that could compile nothing


def describe_sources(root: str, paths: Iterable[str]) -> str:
    """Return the paths, which are within `root`, and after them a checksum of their files."""
    paths = list(paths)
    checksum = 0
    for path in paths:
        with open(os.path.join(root, path), "rb") as file:
            checksum = zlib.crc32(file.read(), checksum)
    return ":".join([*paths, str(checksum)])


def is_current(description: str) -> bool:
    root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    try:
        return describe_sources(root, description.split(":")[:-1]) == description
    except OSError:
        return False


def build_error() -> str:
    """Return what the compiler said first and last when the build failed, if it did."""
    try:
        with open(os.path.join(os.path.dirname(__file__), BUILD_ERROR), errors="replace") as file:
            lines = list(dict.fromkeys(line[:200] for line in file.read().splitlines()))
    except OSError:
        return ""
    return "\n".join(lines if len(lines) <= 8 else [*lines[:6], "...", lines[-1]])


class SourceFinder:
    """Finds a module's `.py` file, where Python would prefer a compiled one beside it."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if not path or not name.startswith(("bots.", "referee.fast.")):
            return None
        return FileFinder(path[0], (SourceFileLoader, [".py"])).find_spec(name)
