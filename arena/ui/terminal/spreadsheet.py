"""Tables for spreadsheets, in which a name stays text."""

import csv
import sys
from collections.abc import Iterable, Sequence

from msgspec.structs import asdict

from arena.league import LeagueStandings
from arena.stats import PerDeal, Row, Standings
from referee.formats import printable


def _as_text(cell: object) -> object:
    """A cell that a spreadsheet will not run. An apostrophe makes text of a formula."""
    if not isinstance(cell, str):
        return cell
    return f"'{printable(cell)}" if cell.lstrip().startswith(tuple("=+-@")) else printable(cell)


def print_rows(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerows([headings, *(list(map(_as_text, row)) for row in rows)])


def _cells(row: Row | None) -> dict[str, object]:
    """A row by column. With none, every column is empty."""
    cells: dict[str, object] = {}
    for name in Row.__struct_fields__:
        value = getattr(row, name, None)
        if name == "points_per_deal":
            cells |= asdict(value) if value else dict.fromkeys(PerDeal.__struct_fields__)
        elif not name.endswith("_ci"):
            cells[name] = value
        elif name != "points_per_deal_ci":
            cells[f"{name}_low"], cells[f"{name}_high"] = value or (None, None)
    return cells


def print_csv(standings: Standings) -> None:
    """The standings. A league's have a row for every entrant, with its `state`."""
    rows, blank = {row.bot: _cells(row) for row in standings.standings}, _cells(None)
    if isinstance(standings, LeagueStandings):
        for entry in standings.entries:
            cells = rows.setdefault(entry.bot, blank | {"bot": entry.bot, "games": 0})
            cells["state"] = entry.state.value
            cells["late"] = f"{entry.late:%Y-%m-%d %H:%M:%S} UTC" if entry.late else None
            cells["admitted"] = "yes" if entry.admitted else None
        blank |= dict.fromkeys(("state", "late", "admitted"))
    print_rows(list(blank), (list(cells.values()) for cells in rows.values()))
