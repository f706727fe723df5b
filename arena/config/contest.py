"""The keys that make a league a contest: its entrants, its deadline and its address."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

from arena.config.naming import MAX_NAME
from arena.config.yamlfile import Node, read_text
from arena.errors import BadInput
from referee.formats import excerpt, printable


def deadline(text: str) -> datetime:
    example = "such as 2027-03-01T17:00+01:00, or 2027-03-01T16:00Z for UTC"
    written = re.sub(r" *(UTC|GMT|z)$", "Z", re.sub(r" +(?=[+-]\d\d(:?\d\d)?$)", "", text.strip()))
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        raise ValueError(f"must be in ISO 8601, {example}, not `{excerpt(text, 40)}`") from None
    if not re.search(r"\d[T ]\d", written):
        raise ValueError(f"needs a time of day and a time zone, {example}")
    if not moment.tzinfo:
        raise ValueError(f"needs a time zone, {example}")
    if not 2000 <= moment.year < 3000:
        raise ValueError(f"has the year {moment.year}: write it {example}")
    return moment


def address(text: str) -> str:
    parts = urlsplit(text.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise ValueError("must be the address of the site, such as https://example.org/cribbage/")
    return parts.geturl().rstrip("/") + "/"


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def _names_in(file: Path) -> Iterator[tuple[str, str]]:
    """The place and the text of each cell under the heading `name`, as a spreadsheet saves it."""
    text, found = read_text(file), []
    try:
        for delimiter in "\t;,":
            rows = list(_rows(text, delimiter))
            for place, (_, row) in enumerate(rows):
                if "name" in (headings := [cell.strip().casefold() for cell in row]):
                    found.append((len(row), headings.index("name"), rows[place + 1 :]))
                    break
    except csv.Error as error:
        raise BadInput(f"{file}: this is not a CSV file: {error}") from None
    if not found:
        raise BadInput(
            f"{file}: no column is headed `name`. Save the sheet as CSV, with one that is"
        )
    _, column, rows = max(found, key=lambda each: each[0])
    for line, row in rows:
        if any(cell.strip() for cell in row):
            yield f"{file}, line {line}", "".join(row[column : column + 1])


def read_entrants(node: Node, base: Path) -> list[str]:
    """The names under `entrants`, or in the CSV file that it names."""
    if isinstance(node.value, str):
        listed = _names_in(base / node.read("entrants", os.path.expanduser))
    else:
        listed = ((each.place, each.read("entrants", str)) for each in node.items("entrants"))
    names: dict[str, str] = {}
    for place, text in listed:
        name = printable(" ".join(unicodedata.normalize("NFC", text).split()))
        if not 0 < len(name) <= MAX_NAME:
            raise BadInput(f"{place}: an entrant's name must have 1 to {MAX_NAME} characters")
        if name.casefold() in names:
            raise BadInput(f"{place}: two entrants are named `{excerpt(name)}`. Tell them apart")
        names[name.casefold()] = name
    return list(names.values())
