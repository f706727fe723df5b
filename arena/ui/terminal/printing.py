"""This module prints plain text and formats numbers. A name or a comment is always escaped."""

import json
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator

import msgspec

from referee.formats.text import printable, printable_lines


def width(most: int = 80) -> int:
    """Return the columns to print in: the terminal's, or 80 in a pipe."""
    return max(min(shutil.get_terminal_size().columns, most), 30)


def print_json(value: object) -> None:
    # Python's encoder escapes the controls above ASCII too, which some terminals obey.
    print(json.dumps(msgspec.to_builtins(value), indent=2))


def warn(text: str) -> None:
    print(f"arena: {printable(text)}", file=sys.stderr)


def repeat_warnings(warnings: Iterable[str], shown: bool) -> None:
    """Print warnings on standard error, unless they have just been `shown` on a terminal."""
    if not (shown and sys.stdout.isatty()):
        sys.stdout.flush()
        for warning in warnings:
            warn(warning)


def say(text: str, indent: str = "") -> None:
    """Print a paragraph."""
    print(wrapped(printable(text), indent))


def wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    return textwrap.fill(
        text,
        width() - 1,
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def wrapped_lines(text: str, margin: str) -> Iterator[str]:
    """Wrap each line of a comment apart, under its own indent."""
    for line in printable_lines(text).split("\n"):
        indent = margin + " " * (len(line) - len(line.lstrip()))
        yield wrapped(line.lstrip(), indent, indent) or margin.rstrip()


def command(*words: object) -> str:
    """Return an `arena` command line, ready to paste."""
    return printable(shlex.join(["arena", *map(str, words)]))


def percent(share: float | None, places: int = 1) -> str:
    return "-" if share is None else f"{share:.{places}%}"


def decimal(number: float | None, places: int = 2) -> str:
    return "-" if number is None else f"{number:.{places}f}"


def amount(number: float | None) -> str:
    """Write a total that may be a count or a small cost."""
    if number is None:
        return "-"
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def milliseconds(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,.{0 if number >= 100 else 1 if number >= 1 else 3}f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"
