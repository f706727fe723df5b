"""Parse numbers, times and sizes as people type them. Each error follows a key's name."""

import re
from contextlib import suppress
from decimal import Decimal

from referee.formats.text import excerpt

MAX_GAMES = 10**9
MAX_JOBS = 256
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,_' \xa0\u202f]\d{3})+(?:\.0+)?")
_NUMBER = r"\+?(\d{1,20}(?:\.\d{0,20})?(?:e[+-]?\d{1,2})?|\.\d{1,20})"
_SECONDS = {"": 1.0, "ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0}
_TIME_WORDS = {"msec": "ms", "millisecond": "ms", "sec": "s", "second": "s", "min": "m"}
_TIME_WORDS |= {"minute": "m", "hour": "h"}


def _amount(text: str) -> tuple[Decimal, str] | None:
    """Split a text into a number and the unit after it."""
    text = text.strip().lower()
    if grouped := _GROUPED.match(text):
        text = re.sub(r"[^\d.]", "", grouped[0]) + text[grouped.end() :]
    found = re.fullmatch(_NUMBER + r"\s*([a-z]*)", text)
    return (Decimal(found[1]), found[2]) if found else None


def _not(text: str) -> str:
    return f"not `{excerpt(text, 40)}`"


def whole_number(text: str, least: int = 1, most: int = MAX_GAMES) -> int:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text.strip()):
        raise ValueError(f"is `{text}`, which can be read two ways: write it without the dot")
    amount = _amount(text)
    if amount and amount[1] in ("", "k"):
        number = amount[0] * (1000 if amount[1] else 1)
        if least <= number <= most and number == int(number):
            return int(number)
    raise ValueError(f"must be a whole number from {least:,} to {most:,}, {_not(text)}")


def seconds(text: str) -> float:
    if amount := _amount(text):
        unit = _TIME_WORDS.get(amount[1].removesuffix("s"), amount[1])
        time = float(amount[0]) * _SECONDS.get(unit, 0)
        if 0.001 <= time <= 86400:
            return time
    raise ValueError(f"must be a time from 1ms to 24h, such as 2s or 500ms, {_not(text)}")


def size_in_bytes(text: str) -> int:
    amount = _amount(text)
    if amount and (unit := re.fullmatch(r"([kmgt])(i?b?)", amount[1])):
        size = int(amount[0] * 1024 ** ("kmgt".index(unit[1]) + 1))
        if 1 << 20 <= size < 1 << 50:
            return size
    raise ValueError(f"must be a size of 1MB or more with its unit, such as 512MB, {_not(text)}")


def yes_or_no(text: str) -> bool:
    word = text.strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(f"must be true or false, {_not(text)}")
    return word in ("true", "yes", "on", "1")


def margin_points(text: str) -> float:
    with suppress(ValueError):
        if 0.05 <= (margin := float(text.removesuffix("%"))) < 50:
            return margin
    raise ValueError("must be in points of win rate, from 0.05 to under 50")
