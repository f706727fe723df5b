"""This module reads a CSV file, however a spreadsheet has saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from arena.config.yamlfile import read_bytes
from arena.errors import BadInput

_MAX_BYTES = 16 << 20
_DELIMITERS = "\t;,"
_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how the files of Excel and its like begin
_RARE = "mac-latin2", "cp1257"  # which are guessed wrongly for commoner ones


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as it stands in the file


class Sheet(NamedTuple):
    headings: list[str]
    rows: list[Row]  # below the headings, but for empty ones
    encoding: str
    is_guess: bool  # whether nothing in the file proves that encoding


@lru_cache(maxsize=2)
def _guess_encoding(data: bytes) -> str:
    import chardet  # here, because workers load this package too

    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    found = chardet.detect(data, encoding_era=era, exclude_encodings=_RARE, max_bytes=_MAX_BYTES)
    return found["encoding"] or "utf-8"


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    read = 0
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield Row(read + 1, cells, "".join(lines[read : reader.line_num]))
        read = reader.line_num


def _check_quotes(file: Path, row: Row, delimiter: str) -> None:
    """Refuse a row that runs on over other lines because a quote is never closed."""
    if any("\n" in cell for cell in row.cells):
        lines = io.StringIO(row.text)
        try:
            list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            raise BadInput(f'{file}, line {row.line}: a quote (") is never closed') from None


def normalise_cell(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def read_sheet(
    file: Path, are_headings: Callable[[Sequence[str]], bool], encoding: str | None = None
) -> Sheet:
    """Read the table under the first row that `are_headings`, or else under the likeliest."""
    data = read_bytes(file, _MAX_BYTES)
    if data.startswith(_WORKBOOK):
        raise BadInput(f"{file}: this is a workbook. Save the sheet as CSV")
    chosen = encoding or _guess_encoding(data)
    try:
        text = data.decode(chosen)
    except UnicodeError as error:
        raise BadInput(f"{file}: it is not {chosen} ({error}). Save it as CSV UTF-8") from None
    text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff").rstrip("\x1a")
    readings = []
    for delimiter in _DELIMITERS:
        try:
            rows = list(_rows(text, delimiter))
        except csv.Error as error:
            problem = f"this is not a CSV file, or a quote in it is never closed: {error}"
            raise BadInput(f"{file}: {problem}") from None
        known = [row for row in rows[:50] if are_headings(row.cells)]
        widest = sorted(rows[:5], key=lambda row: -sum(map(bool, row.cells)))
        for top in (known or widest)[:1]:
            readings.append(((bool(known), len(top.cells)), delimiter, rows[rows.index(top) :]))
    if not readings:
        raise BadInput(f"{file}: the file is empty")
    _, delimiter, rows = max(readings, key=lambda reading: reading[0])
    for row in rows:
        _check_quotes(file, row, delimiter)
    is_guess = not (encoding or data.isascii() or chosen.lower().startswith("utf"))
    return Sheet(list(map(normalise_cell, rows[0].cells)), rows[1:], chosen, is_guess)
