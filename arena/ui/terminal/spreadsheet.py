"""This module prints CSV for spreadsheets, in which a name stays text."""

import csv
import io
import os
import stat
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from msgspec.structs import asdict

from arena.league import EntrantState, EntryRow, LeagueStandings, Member
from arena.stats import PerDeal, Row, Standings
from referee.formats import printable


def _as_text(cell: object) -> object:
    """Make a cell safe for a spreadsheet. An apostrophe turns a formula into text."""
    if not isinstance(cell, str):
        return cell
    return f"'{printable(cell)}" if cell.lstrip().startswith(tuple("=+-@")) else printable(cell)


def _is_saved_to_a_file() -> bool:
    return stat.S_ISREG(os.fstat(1).st_mode)


def print_rows(
    rows: Sequence[Mapping[str, object]], headings: Iterable[str] = (), for_excel: bool = False
) -> None:
    """Print a table as CSV, under these headings and any others that the rows have.

    Excel reads accents only after a byte-order mark. So a file that has any begins with one.
    """
    headings = list(dict.fromkeys([*headings, *(heading for row in rows for heading in row)]))
    lines: list[Sequence[object]] = [
        headings,
        *([row.get(heading) for heading in headings] for row in rows),
    ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, line) for line in lines)
    if for_excel or (not text.getvalue().isascii() and _is_saved_to_a_file()):
        if isinstance(sys.__stdout__, io.TextIOWrapper):
            sys.__stdout__.reconfigure(encoding="utf-8")
        print("\N{BYTE ORDER MARK}", end="")
    print(text.getvalue(), end="")


def with_columns(own: Mapping[str, object], columns: Mapping[str, str]) -> dict[str, object]:
    """Add a class list's columns to a row. One whose heading is taken gets another."""
    return {**own, **{f"list {key}" if key in own else key: cell for key, cell in columns.items()}}


def _cells(row: Row | None) -> dict[str, object]:
    """Return a row's cells by column. With no row, every column is empty."""
    cells: dict[str, object] = {}
    for name in Row.__struct_fields__:
        value = getattr(row, name, None)
        if name == "points_per_deal":
            cells |= asdict(value) if value else dict.fromkeys(PerDeal.__struct_fields__)
        elif name == "numbers":
            cells |= {f"total_{each}": total for each, total in (value or {}).items()}
        elif not name.endswith("_ci"):
            cells[name] = value
        elif name != "points_per_deal_ci":
            cells[f"{name}_low"], cells[f"{name}_high"] = value or (None, None)
    return cells


def _time(time: datetime | None) -> str | None:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC" if time else None


def _grade(entry: EntryRow, row: Row | None) -> dict[str, object]:
    low, high = entry.yardstick_win_rate_ci or (None, None)
    return _cells(row) | {
        "bot": entry.bot,
        "games": row.games if row else 0,
        "state": entry.state.value,
        "rank": entry.rank,
        "version": entry.version if entry.received else None,
        "received": _time(entry.received),
        "late": _time(entry.late),
        "admitted": "yes" if entry.admitted else None,
        "yardstick_win_rate": entry.yardstick_win_rate,
        "yardstick_win_rate_low": low,
        "yardstick_win_rate_high": high,
        "alias": entry.alias,
    }


def print_csv(standings: Standings, members: Iterable[Member], for_excel: bool) -> None:
    """Print the standings. A league's have a row for each person, and each entry that has none."""
    if not isinstance(standings, LeagueStandings):
        print_rows(list(map(_cells, standings.standings)), _cells(None), for_excel)
        return
    teams: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        teams[member.entrant].append(member)
    played = {row.bot: row for row in standings.standings}
    places = {bot: place for place, bot in enumerate(played)}
    rows = []
    for entry in sorted(standings.entries, key=lambda each: places.get(each.bot, len(places))):
        grade = _grade(entry, played.get(entry.bot))
        rows += [with_columns(grade | {"bot": m.name}, m.columns) for m in teams[entry.bot]]
        has_moved = entry.alias and entry.state == "retired"  # its people are in other rows
        if not (teams[entry.bot] or has_moved):
            rows.append(grade)
    print_rows(rows, _grade(EntryRow("", EntrantState.ABSENT), None), for_excel)
