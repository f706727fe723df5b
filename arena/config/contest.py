"""Read the keys that make a league a contest: its deadline, extensions and address."""

import re
from datetime import datetime, timedelta, timezone
from typing import NamedTuple
from urllib.parse import urlsplit

from arena.config.yamlfile import Node
from referee.formats.text import excerpt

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
    """Read a 12-hour or 24-hour time, where 24:00 is the end of the day, or raise `ValueError`."""
    hour = int(found["hour"])
    minute = int(found["minute"] or 0)
    second = float((found["second"] or "0").replace(",", "."))
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour %= 12
        if found["half"].upper() == "P":
            hour += 12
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


class Extension(NamedTuple):
    name: str  # of a person, a team or an entry, or a person's id
    until: datetime
    place: str  # file and line


def read_extensions(node: Node, default: datetime) -> list[Extension]:
    found = []
    for name, (key, time) in node.pairs("`extensions`").items():
        if (until := time.read(excerpt(name, 40), deadline)) <= default:
            raise key.error(f"the extension of {excerpt(name)} must end after the `deadline`")
        found.append(Extension(name, until, key.place))
    return found
