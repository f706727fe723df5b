"""The tables of a run's results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, Protocol

from arena.stats.ranking import Measure
from arena.stats.standings import Row, Standings
from arena.stats.sweep import Gap
from arena.ui.tables.table import Cell, Column, DataTable, Rank, Style, in_turn
from arena.ui.wording.figures import amount, decimal, milliseconds, percent, span
from referee.formats.text import excerpt, plural


class _Ranked(Protocol):
    apart_from_next: bool | None


def places_of(rows: Sequence[_Ranked]) -> list[Rank]:
    return [Rank(number, row.apart_from_next is False) for number, row in enumerate(rows, 1)]


def _points_a_game(row: Row) -> Cell:
    low, high = row.match_points_per_game_ci
    return Cell(f"{row.match_points_per_game:.3f}", f"{low:.3f}\N{EN DASH}{high:.3f}")


def _win_rate(row: Row) -> Cell:
    return Cell(percent(row.win_rate if row.games else None), span(row.win_rate_ci))


def _elo(row: Row) -> str:
    if row.elo is None or row.elo_ci is None:
        return "-"
    return f"{round(row.elo):+} ±{row.elo_ci[1] - row.elo:.0f}"


def _skunks(skunks: int, doubles: int) -> Cell:
    return Cell(f"{skunks:,}", f"({doubles:,})")


BOT: Column[Any] = Column("Bot", attrgetter("bot"), Style.NAME, data=lambda row: {"bot": row.bot})
_MEASURES: dict[Measure, Column[Row]] = {
    Measure.MATCH_POINTS: Column("Points a game", _points_a_game, has_interval=True),
    Measure.WIN_RATE: Column("Win rate", _win_rate, has_interval=True),
    Measure.ELO: Column("Elo", _elo),
}
# The CSV has every field of a `Row`, and after those any `data` that is given here.
FIGURES: list[Column[Row]] = [
    Column("Games", lambda row: row.games, Style.MINOR),
    Column("Avg\npegs", lambda row: decimal(row.avg_pegs, 1), Style.MINOR),
]
DETAILS: list[Column[Row]] = [
    Column("Match\npoints", lambda row: row.match_points, Style.MINOR),
    Column(
        "Skunks\ngiven", lambda row: _skunks(row.skunks_given, row.double_skunks_given), Style.MINOR
    ),
    Column("\ntaken", lambda row: _skunks(row.skunks_taken, row.double_skunks_taken), Style.MINOR),
    Column("Forfeits", lambda row: row.forfeits, Style.MINOR),
    Column("Restarts", lambda row: row.restarts, Style.MINOR),
    Column("ms a\nmove", lambda row: milliseconds(row.ms_per_move), Style.MINOR),
]


def rankings(standings: Standings, with_details: bool = False) -> list[DataTable[Row]]:
    """Return a table for each group. The figure that ranks comes first."""
    ranked_by = standings.ranked_by
    groups = standings.groups
    measures = {ranked_by: _MEASURES[ranked_by]} | _MEASURES
    measures[ranked_by] = replace(measures[ranked_by], style=Style.RANKS)
    if all(row.elo is None for row in standings.standings):
        del measures[Measure.ELO]
    columns = [BOT, *measures.values(), *FIGURES, *(DETAILS if with_details else [])]
    tables = []
    for number, rows in enumerate(groups, 1):
        name = f"Group {number}" if len(groups) > 1 else "Standings"
        tables.append(DataTable(f"{name}, by {ranked_by.words}", columns, rows, places_of(rows)))
    return tables


def details(rows: Sequence[Row]) -> DataTable[Row]:
    title = "Match points, skunks (with double skunks), faults and time"
    return DataTable(title, [BOT, *DETAILS], rows, in_turn(rows))


def commits(standings: Standings) -> DataTable[str]:
    rates = {row.bot: _win_rate(row) for row in standings.standings}
    columns: list[Column[str]] = [
        Column("Bot", str, Style.NAME),
        Column("Commit", lambda bot: standings.commits[bot][:10], Style.WORDS),
        Column("Win rate", lambda bot: rates.get(bot, "-"), has_interval=True),
    ]
    return DataTable("Revisions, as they were entered", columns, list(standings.commits))


def reported_numbers(totals: Mapping[str, Mapping[str, float]]) -> DataTable[str]:
    """Return the totals of the numbers on replies, for the bots that gave any."""

    def column(name: str) -> Column[str]:
        return Column(excerpt(name, 32), lambda bot: amount(totals[bot].get(name)))

    names = dict.fromkeys(name for numbers in totals.values() for name in numbers)
    columns: list[Column[str]] = [Column("Bot", str, Style.NAME), *map(column, names)]
    return DataTable("Numbers on replies, in all", columns, [bot for bot in totals if totals[bot]])


def _gap(gap: Gap) -> Cell:
    low, high = gap.gap_ci
    if low == high:
        return Cell("-")
    return Cell(f"{100 * gap.gap:+.2f}", f"({100 * low:+.2f} to {100 * high:+.2f})")


_GAPS: list[Column[Gap]] = [
    Column("Win rate", lambda gap: percent(gap.win_rate, 2)),
    Column("Gap to the first, in points", _gap, has_interval=True),
]


def sweep(standings: Standings) -> DataTable[Gap]:
    title = f"The sweep: {plural(standings.games, 'game')} on shared cards"
    columns = [replace(BOT, heading="Candidate"), *_GAPS]
    return DataTable(title, columns, standings.sweep, in_turn(standings.sweep))


def effects(standings: Standings) -> DataTable[Gap]:
    title = "Each setting's own effect, averaged over the others"
    gaps = [gap for values in standings.effects.values() for gap in values]
    return DataTable(title, [replace(BOT, heading="Setting"), *_GAPS], gaps)


def match_up(rows: Sequence[Row]) -> DataTable[Row]:
    columns: list[Column[Row]] = [
        BOT,
        replace(_MEASURES[Measure.WIN_RATE], style=Style.RANKS),
        Column("Won", lambda row: row.wins),
        Column("Skunks given", lambda row: row.skunks_given),
        Column("Forfeits", lambda row: row.forfeits),
    ]
    return DataTable("The result", columns, rows)
