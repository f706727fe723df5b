"""Print tables that fit the terminal. A figure is never cut or folded."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from arena.ui.tables.table import Cell, DataTable, Style
from arena.ui.terminal.printing import say, width
from referee.formats.text import printable

_WIDEST = 100
_LEAST_FOR_TEXT = 12  # columns, before a name is folded
_GAP = 2


def _as_shown(text: str) -> str:
    text = printable(text)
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


def _texts(cells: Sequence[Cell]) -> list[str]:
    """Write a column's cells, with their asides under each other."""
    asides = [cell.aside.replace("\N{EN DASH}", "-") for cell in cells]
    widest = max(map(len, asides), default=0)
    return [
        _as_shown(f"{cell.text} {aside:>{widest}}" if widest else cell.text)
        for cell, aside in zip(cells, asides, strict=True)
    ]


class _DrawnColumn(NamedTuple):
    heading: str
    whole_heading: str
    is_words: bool
    texts: list[str]


def _columns_of(table: DataTable[Any]) -> Iterator[_DrawnColumn]:
    if table.places:
        places = [f"{number}~" if is_close else str(number) for number, is_close in table.places]
        yield _DrawnColumn("#", "#", False, places)
    for column, whole_heading in zip(table.columns, table.whole_headings, strict=True):
        interval = "\n95% interval" if column.has_interval else ""
        is_words = column.style in (Style.NAME, Style.WORDS)
        texts = _texts([column.cell(row) for row in table.rows])
        yield _DrawnColumn(column.heading + interval, whole_heading + interval, is_words, texts)


def print_table(table: DataTable[Any]) -> None:
    """Print a table, if it has rows. Words wrap, and figures that do not fit go on below."""
    if not table.rows:
        return
    from rich import table as rich_table
    from rich.cells import cell_len
    from rich.console import Console

    console = Console(
        markup=False, emoji=False, highlight=False, force_terminal=sys.stdout.isatty()
    )
    console.width = width(_WIDEST)
    columns = list(_columns_of(table))
    widths = []
    for column in columns:
        widest = max(map(cell_len, [*column.heading.split("\n"), *column.texts]))
        widths.append(min(widest, _LEAST_FOR_TEXT) if column.is_words else widest)
    keys = max(number for number, column in enumerate(columns, 1) if column.is_words)
    with console.capture() as drawn:
        if table.title:
            console.print(table.title, style="bold cyan")
        for part in _parts(widths, keys, console.width):
            grid = rich_table.Table(box=None, pad_edge=False, header_style="bold")
            for place, number in enumerate(part):
                column = columns[number]
                grid.add_column(
                    column.whole_heading if place == keys else column.heading,
                    justify="left" if column.is_words else "right",
                    no_wrap=not column.is_words,
                    overflow="fold",
                )
            for row in zip(*(columns[number].texts for number in part), strict=True):
                grid.add_row(*row)
            console.print(grid, "")
    print(*(line.rstrip() for line in drawn.get().splitlines()), sep="\n")


def print_ranked(tables: Sequence[DataTable[Any]]) -> None:
    """Print tables with places, and what the mark on a place means."""
    for table in tables:
        print_table(table)
    if any(place.is_close for table in tables for place in table.places):
        say("The games do not yet tell this bot from the one below it.", "~ ")
        print()
