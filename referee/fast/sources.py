"""Telling whether a build is of today's source. The build runs this file, so it stands alone."""

import os
import zlib


def source_digest(folder: str) -> int:
    digest = 0
    for name in sorted(os.listdir(folder)):
        if name.endswith((".pyx", ".pxi")):
            with open(os.path.join(folder, name), "rb") as file:
                digest = zlib.crc32(file.read(), digest)
    return digest
