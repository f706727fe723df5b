"""This module prints tables that fit the terminal. A figure is never cut or folded."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from arena.ui.terminal.printing import width
from referee.formats.text import printable

_WIDEST = 100
_LEAST_FOR_TEXT = 12  # columns, before a name is folded
_GAP = 2


def _cell(value: object) -> str:
    text = f"{value:,}" if isinstance(value, int) else printable(str(value))
    encoding = sys.stdout.encoding or "utf-8"
    errors = sys.stdout.errors or "strict"
    return text.encode(encoding, errors).decode(encoding)  # as it will be shown, for its width


def _parts(widths: Sequence[int], keys: int, room: int) -> Iterator[list[int]]:
    """Split the columns into as many tables as it takes. Each begins with the first `keys`."""
    part = list(range(keys))
    for column in range(keys, len(widths)):
        if len(part) > keys and sum(widths[each] + _GAP for each in part) + widths[column] > room:
            yield part
            part = list(range(keys))
        part.append(column)
    yield part


def print_table(
    title: str,
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    words: Sequence[int] = (1,),
) -> None:
    """Print a table.

    The columns in `words` are text, and wrap. Others that do not fit go on below.

    A header whose first line is empty comes under the heading to its left.
    """
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table

    console = Console(
        markup=False, emoji=False, highlight=False, force_terminal=sys.stdout.isatty()
    )
    console.width = width(_WIDEST)
    cells = [list(map(_cell, row)) for row in rows]
    widths = []
    whole_headers = []
    heading = ""
    for column, header in enumerate(headers):
        heading = header.partition("\n")[0] or heading
        whole_headers.append(heading + header if header.startswith("\n") else header)
        widest = max(map(cell_len, [*header.split("\n"), *(row[column] for row in cells)]))
        widths.append(min(widest, _LEAST_FOR_TEXT) if column in words else widest)
    keys = max(words) + 1
    with console.capture() as drawn:
        if title:
            console.print(title, style="bold cyan")
        for part in _parts(widths, keys, console.width):
            table = Table(box=None, pad_edge=False, header_style="bold")
            for place, column in enumerate(part):
                header = (whole_headers if place == keys else headers)[column]
                is_text = column in words
                justify: Literal["left", "right"] = "left" if is_text else "right"
                table.add_column(header, justify=justify, no_wrap=not is_text, overflow="fold")
            for row in cells:
                table.add_row(*(row[column] for column in part))
            console.print(table, "")
    print(*(line.rstrip() for line in drawn.get().splitlines()), sep="\n")
