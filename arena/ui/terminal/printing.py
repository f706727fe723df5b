"""Print plain text. A name or a comment is always escaped."""

import io
import json
import os
import shutil
import stat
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


def _is_saved_to_a_file() -> bool:
    return stat.S_ISREG(os.fstat(1).st_mode)


def print_utf8(text: str) -> None:
    if isinstance(sys.__stdout__, io.TextIOWrapper):
        sys.__stdout__.reconfigure(encoding="utf-8")
    print(text, end="")


def print_for_spreadsheet(text: str, for_excel: bool = False) -> None:
    """Print CSV. Excel reads accents only after a byte-order mark, so a file with any has one."""
    is_marked = for_excel or (not text.isascii() and _is_saved_to_a_file())
    print_utf8(f"\N{BYTE ORDER MARK}{text}" if is_marked else text)
