"""A table as data, for the terminal, a page or a spreadsheet to draw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

_Row = TypeVar("_Row")


class Style(StrEnum):
    """What a column holds. On a page, the value is the class of its cells."""

    NAME = "bot"
    WORDS = "words"
    FIGURE = "figure"
    RANKS = "ranks"  # the figure that orders the rows
    MINOR = "minor"


class Cell(NamedTuple):
    text: str
    aside: str = ""  # in smaller type, such as an interval
    link: str = ""


class Rank(NamedTuple):
    number: int
    is_close: bool = False  # whether the games do not yet tell it from the next


@dataclass(frozen=True)
class Column(Generic[_Row]):
    """How to show one thing about each row.

    The terminal breaks a `heading` at a newline, and a heading that begins with one comes under
    the first line of the heading to its left. `data` gives its fields in a spreadsheet, by name.
    """

    heading: str
    value: Callable[[_Row], Cell | str | int]
    style: Style = Style.FIGURE
    has_interval: bool = False
    data: Callable[[_Row], Mapping[str, object]] = lambda row: {}

    def cell(self, row: _Row) -> Cell:
        value = self.value(row)
        if isinstance(value, Cell):
            return value
        return Cell(f"{value:,}" if isinstance(value, int) else value)


@dataclass(frozen=True)
class DataTable(Generic[_Row]):
    title: str
    columns: Sequence[Column[_Row]]
    rows: Sequence[_Row]
    places: Sequence[Rank] = ()  # of the rows, if they are ranked

    @property
    def whole_headings(self) -> list[str]:
        headings = []
        shared = ""
        for column in self.columns:
            first, newline, rest = column.heading.partition("\n")
            shared = first or shared
            headings.append(shared + newline + rest if column.heading else "")
        return headings

    @property
    def cells(self) -> list[list[Cell]]:
        return [[column.cell(row) for column in self.columns] for row in self.rows]

    @property
    def records(self) -> list[dict[str, object]]:
        """Return its rows for a spreadsheet."""
        return [record_of(row, self.columns) for row in self.rows]


def record_of(row: _Row, columns: Sequence[Column[_Row]]) -> dict[str, object]:
    return {name: value for column in columns for name, value in column.data(row).items()}


def in_turn(rows: Sequence[object]) -> list[Rank]:
    """Return the places of rows that are simply numbered."""
    return [Rank(number) for number, _ in enumerate(rows, 1)]
