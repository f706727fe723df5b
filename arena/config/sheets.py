"""Read a CSV file, however a spreadsheet has saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from arena.config.textfiles import guess_encoding, read_bytes
from arena.errors import BadInput

_MAX_BYTES = 16 << 20
_MAX_ROWS = 20_000
_MAX_COLUMNS = 2000
_DELIMITERS = "\t;,"
_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how the files of Excel and its like begin
_BLANK = "\t\n\r ,;"


class SheetRow(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as it stands in the file


class CsvStyle(Struct, frozen=True):
    delimiter: str = ","
    decimal: str = "."


class Sheet(NamedTuple):
    headings: list[str]
    rows: list[SheetRow]  # below the headings, but for empty ones
    encoding: str
    is_guess: bool  # whether nothing in the file proves that encoding
    style: CsvStyle


def _rows(text: str, delimiter: str) -> Iterator[SheetRow]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    read = 0
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield SheetRow(read + 1, cells, "".join(lines[read : reader.line_num]))
        read = reader.line_num


def _check_quotes(file: Path, row: SheetRow, delimiter: str) -> None:
    """Refuse a row that runs on over other lines because a quote is never closed."""
    if any("\n" in cell for cell in row.cells):
        lines = io.StringIO(row.text)
        try:
            list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            raise BadInput(f'{file}, line {row.line}: a quote (") is never closed') from None


def _style_of(rows: list[SheetRow], delimiter: str) -> CsvStyle:
    """Find how a sheet writes numbers. Semicolons are used where the decimal mark is a comma."""
    if len(rows[0].cells) == 1:
        return CsvStyle()
    for row in rows:
        for cell in row.cells:
            if number := re.fullmatch(r"-?\d{1,4}([.,])\d\d?", cell.strip()):
                return CsvStyle(delimiter, number[1])
    return CsvStyle(delimiter, "," if delimiter == ";" else ".")


def normalise_cell(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def read_sheet(
    file: Path, are_headings: Callable[[Sequence[str]], bool], encoding: str | None = None
) -> Sheet:
    """Read the table under the first row that `are_headings`, or else under the likeliest."""
    data = read_bytes(file, _MAX_BYTES)
    if data.startswith(_WORKBOOK):
        raise BadInput(f"{file}: this is a workbook. Save the sheet as CSV")
    filled = data.rstrip(f"{_BLANK}\0".encode())
    if max(filled.count(b"\n"), filled.count(b"\r")) > _MAX_ROWS:
        raise BadInput(f"{file}: it has over {_MAX_ROWS:,} rows. Is it the class list?")
    chosen = encoding or guess_encoding(data)
    try:
        text = data.decode(chosen)
    except UnicodeError as error:
        raise BadInput(f"{file}: it is not {chosen} ({error}). Save it as CSV UTF-8") from None
    text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff").rstrip(f"{_BLANK}\x1a")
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
    if len(rows[0].cells) > _MAX_COLUMNS:
        raise BadInput(f"{file}: it has over {_MAX_COLUMNS:,} columns. Is it the class list?")
    for row in rows:
        _check_quotes(file, row, delimiter)
    is_guess = not (encoding or data.isascii() or chosen.lower().startswith("utf"))
    headings = list(map(normalise_cell, rows[0].cells))
    return Sheet(headings, rows[1:], chosen, is_guess, _style_of(rows, delimiter))
