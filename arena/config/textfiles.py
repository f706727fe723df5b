"""Read the small files that people save, as bytes or as text."""

import json
import re
from functools import lru_cache
from pathlib import Path

from arena.errors import BadInput
from referee.formats.text import excerpt

_MAX_BYTES = 1 << 20
_RARE = "mac-latin2", "cp1257"  # which are guessed wrongly for commoner ones


def read_bytes(path: Path, most: int = _MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if len(data) > most:
        raise BadInput(f"{path}: the file is over the limit of {most >> 20} MB")
    return data


@lru_cache(maxsize=2)
def guess_encoding(data: bytes) -> str:
    import chardet  # here, because workers load this package too

    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    found = chardet.detect(data, encoding_era=era, exclude_encodings=_RARE, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def _as_western(path: Path, data: bytes) -> str:
    """Read Windows-1252, unless more than a comment would read otherwise in a likelier encoding."""
    for number, line in enumerate(data.splitlines(), 1):
        words = line.partition(b"#")[0].strip()
        western = words.decode("cp1252", "replace")
        if (other := words.decode(guess_encoding(data), "replace")) != western:
            raise BadInput(
                f"{path}, line {number}: the file is not UTF-8, so this may be"
                f" `{excerpt(other, 40)}` or `{excerpt(western, 40)}`. Save it as UTF-8"
            )
    return data.decode("cp1252", "replace")


def read_text(path: Path) -> str:
    """Read a file in Unicode or Windows-1252, and normalise its line endings."""
    data = read_bytes(path)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        text = _as_western(path, data)
    return re.sub(r"\r\n?", "\n", text).rstrip("\x1a")
