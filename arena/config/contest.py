"""The keys that make a league a contest: its entrants, its deadline and its address."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path
from urllib.parse import urlsplit

from arena.config.naming import MAX_NAME
from arena.config.yamlfile import Node, read_text
from arena.errors import BadInput
from referee.formats import excerpt, printable

_MOMENT = re.compile(
    r"""(?P<date> \d{4} -? (?: \d\d -? \d\d | W\d\d -? \d ) )
    (?: (?: T | ,?\ + )
        (?P<hour> \d\d? )
        (?: [:.h]? (?P<minute> \d\d ) (?: :? (?P<second> \d\d (?:[.,]\d+)? ) )? )?
        \ * (?: (?P<half> [AP] ) \.? (?: M \.? )? )?
        \ * (?P<utc> Z | UTC | GMT )?
        \ * (?: (?P<sign> [-+\N{MINUS SIGN}] )
                (?P<hours> \d\d? ) (?: :? (?P<minutes> [0-5]\d ) )? )?
    )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def _time_of_day(found: re.Match[str]) -> timedelta:
    """Read a time on either clock, where 24:00 is the end of the day. Raises `ValueError`."""
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    second = float((found["second"] or "0").replace(",", "."))
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (found["half"].upper() == "P")
    time = timedelta(hours=hour, minutes=minute, seconds=second)
    if minute > 59 or second >= 60 or time > timedelta(days=1):
        raise ValueError
    return time


def deadline(text: str) -> datetime:
    example = "such as 2027-03-01T17:00+01:00, or 2027-03-01T16:00Z for UTC"
    unreadable = ValueError(f"must be in ISO 8601, {example}, not `{excerpt(text, 40)}`")
    if not (found := _MOMENT.fullmatch(" ".join(text.split()))):
        raise unreadable
    if not found["hour"]:
        raise ValueError(f"needs a time of day and a time zone, {example}")
    if not (found["utc"] or found["sign"]):
        raise ValueError(f"needs a time zone, {example}")
    if (found["utc"] or "").upper() == "Z" and found["sign"]:
        raise unreadable
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    try:
        zone = timezone(offset if found["sign"] == "+" else -offset)
        day = datetime.fromisoformat(found["date"].upper()).replace(tzinfo=zone)
        moment = day + _time_of_day(found)
    except (ValueError, OverflowError):
        raise unreadable from None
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
