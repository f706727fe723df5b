"""This module finds one field of a line.

A `key` includes what surrounds its name, as in " hand=".
"""

from referee.cribbage import Card


def all_fields(line: str) -> dict[str, str]:
    return dict(word.partition("=")[::2] for word in line.split()[1:])


def optional_field(line: str, key: str) -> str:
    return line.partition(key)[2].partition(" ")[0]


def text_field(line: str, key: str) -> str:
    if key not in line:
        raise ValueError(f"the request has no `{key[1:-1]}` field")
    return optional_field(line, key)


def list_field(line: str, key: str) -> list[str]:
    text = text_field(line, key)
    return text.split(",") if text else []


def number_field(line: str, key: str) -> int:
    text = text_field(line, key)
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"`{key[1:-1]}` must be a whole number, not {text[:20]!r}") from None


def cards_field(line: str, key: str) -> list[Card]:
    return list_field(line, key)


def played_field(line: str, key: str) -> list[tuple[int, Card]]:
    """Return each card of a history, with its seat."""
    steps = (step for step in list_field(line, key) if step != "reset" and step[2:] != "go")
    return [(int(step[:1]), step[2:]) for step in steps]
