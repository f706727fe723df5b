"""A digest of a module's source, so that a build from other source is known to be stale."""

import os
import zlib


def source_digest(folder: str) -> int:
    names, digest = sorted(os.listdir(folder)), 0
    for name in names:
        stem, suffix = os.path.splitext(name)
        if suffix in (".pyx", ".pxi", ".pxd") or (suffix == ".py" and f"{stem}.pxd" in names):
            with open(os.path.join(folder, name), "rb") as file:
                digest = zlib.crc32(file.read(), digest)
    return digest
