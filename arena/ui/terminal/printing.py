"""Printing: plain when piped, and never obeying a name or a comment."""

import json
import shlex
import sys
import textwrap
from collections.abc import Iterable, Sequence

import msgspec

from referee.formats import printable

WIDTH = 80


def print_json(value: object) -> None:
    # Python's encoder escapes the controls above ASCII too, which some terminals obey.
    print(json.dumps(msgspec.to_builtins(value), indent=2))


def warn(text: str) -> None:
    print(f"arena: {printable(text)}", file=sys.stderr)


def repeat_warnings(warnings: Iterable[str], shown: bool) -> None:
    """Put them on standard error, unless they have just been `shown` on a terminal."""
    if not (shown and sys.stdout.isatty()):
        sys.stdout.flush()
        for warning in warnings:
            warn(warning)


def say(text: str, indent: str = "") -> None:
    """A paragraph."""
    print(wrapped(printable(text), indent))


def wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    return textwrap.fill(
        text,
        WIDTH - 1,
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def command(*words: object) -> str:
    """An `arena` command line, ready to paste."""
    return printable(shlex.join(["arena", *map(str, words)]))


def percent(share: float | None, places: int = 1) -> str:
    return "-" if share is None else f"{share:.{places}%}"


def decimal(number: float | None, places: int = 2) -> str:
    return "-" if number is None else f"{number:.{places}f}"


def milliseconds(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,.{0 if number >= 100 else 1 if number >= 1 else 3}f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def print_table(
    title: str,
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    words: Sequence[int] = (1,),
) -> None:
    """The columns in `words` are text, and fold to fit. The others are figures, and never do."""
    from rich.console import Console
    from rich.table import Table

    console = Console(
        markup=False, emoji=False, highlight=False, force_terminal=sys.stdout.isatty()
    )
    console.width = max(min(console.width, 100), WIDTH) if sys.stdout.isatty() else WIDTH
    table = Table(box=None, pad_edge=False, header_style="bold")
    for index, header in enumerate(headers):
        text = index in words
        table.add_column(
            header, justify="left" if text else "right", no_wrap=not text, overflow="fold"
        )
    for row in rows:
        table.add_row(*(f"{c:,}" if isinstance(c, int) else printable(str(c)) for c in row))
    with console.capture() as drawn:
        if title:
            console.print(title, style="bold cyan")
        console.print(table)
    print(*(line.rstrip() for line in drawn.get().splitlines()), "", sep="\n")
