"""Write CSV for spreadsheets, in which a name stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from msgspec import UNSET
from msgspec.structs import asdict, astuple

from arena.analysis.exporting import Example
from arena.config.sheets import CsvStyle
from arena.league.core.entrants import EntrantState
from arena.league.leaderboard import EntryRow, LeagueStandings
from arena.league.roll import Roll
from arena.stats.per_deal import PerDeal
from arena.stats.standings import Row, Standings
from arena.ui.tables.standings import DETAILS, FIGURES
from arena.ui.tables.table import record_of
from referee.formats.text import printable

_JUDGED = "cost", "pegs", "better", "habit", "part"  # the columns that `--judged` adds
_HARMLESS = re.compile(r"-+|[-+]?\d+([.,]\d+)*%?")  # these begin as a formula does


def _written(cell: object, style: CsvStyle) -> object:
    """Write a cell for a spreadsheet. An apostrophe turns a formula into text."""
    if isinstance(cell, float):
        return str(cell).replace(".", style.decimal)
    if not isinstance(cell, str):
        return cell
    is_formula = cell.lstrip().startswith(tuple("=+-@")) and not _HARMLESS.fullmatch(cell)
    return f"'{printable(cell)}" if is_formula else printable(cell)


def csv_text(
    rows: Sequence[Mapping[str, object]],
    style: CsvStyle,
    headings: Iterable[str] = (),
    quotes_all: bool = False,
) -> str:
    """Write a table under these headings, and any others that its rows have."""
    headings = list(dict.fromkeys([*headings, *(heading for row in rows for heading in row)]))
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=style.delimiter,
        lineterminator="\n",
        quoting=csv.QUOTE_ALL if quotes_all else csv.QUOTE_MINIMAL,
    )
    writer.writerow(_written(heading, style) for heading in headings)
    for row in rows:
        writer.writerow(_written(row.get(heading), style) for heading in headings)
    return text.getvalue()


def _csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    style = CsvStyle()
    cells = ([_written(cell, style) for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue().encode()


def export_headings(judged: bool, numbers: Sequence[str]) -> bytes:
    names = Example.__struct_fields__[:-1]
    headings = [name for name in names if judged or name not in _JUDGED]
    return _csv_lines([[*headings, *(f"numbers.{name}" for name in numbers)]])


def export_csv(numbers: Sequence[str], examples: Iterable[Example]) -> bytes:
    """Write a row for each decision, with a column for each of these `numbers`."""
    rows = []
    for example in examples:
        *fields, reported = astuple(example)
        cells = [" ".join(each) if isinstance(each, tuple) else each for each in fields]
        cells += [(reported or {}).get(name) for name in numbers]
        rows.append([cell for cell in cells if cell is not UNSET])
    return _csv_lines(rows)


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
    return cells | record_of(row, [*FIGURES, *DETAILS]) if row else cells


def _time(time: datetime | None) -> str | None:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC" if time else None


def _grade(entry: EntryRow, row: Row | None, phase: str) -> dict[str, object]:
    low, high = entry.yardstick_win_rate_ci or (None, None)
    return _cells(row) | {
        "bot": entry.bot,
        "games": row.games if row else 0,
        "state": entry.state.value,
        "rank": entry.rank,
        "version": entry.version if entry.received or row else None,
        "received": _time(entry.received),
        "late": _time(entry.late),
        "admitted": "yes" if entry.admitted else None,
        "yardstick_win_rate": entry.yardstick_win_rate,
        "yardstick_win_rate_low": low,
        "yardstick_win_rate_high": high,
        "alias": entry.alias,
        "grade": entry.grade,
        "phase": phase,
    }


def standings_csv(standings: Standings) -> str:
    return csv_text(list(map(_cells, standings.standings)), CsvStyle(), _cells(None))


def league_csv(standings: LeagueStandings, roll: Roll) -> str:
    """Write a row for each person, and for each entry that has none, in the order of the table."""
    played = {row.bot: row for row in standings.standings}
    places = {bot: place for place, bot in enumerate(played)}
    rows = []
    for member in sorted(roll.members, key=lambda each: places.get(each.entry.bot, len(places))):
        grade = _grade(member.entry, played.get(member.entry.bot), standings.phase)
        rows.append(with_columns(grade | {"bot": member.name}, member.columns))
    return csv_text(rows, roll.style, _grade(EntryRow("", EntrantState.ABSENT), None, ""))
