"""This module records what a module was compiled from, so that a stale build is detected."""

import os
import zlib
from collections.abc import Iterable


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
