"""The tables of ratings."""

from collections.abc import Callable, Sequence

from arena.analysis.habits import Part
from arena.analysis.rating import Rating
from arena.stats.intervals import Interval
from arena.ui.tables.standings import BOT, places_of
from arena.ui.tables.table import Cell, Column, DataTable, Style, in_turn
from arena.ui.wording.decisions import PARTS
from arena.ui.wording.figures import amount, decimal, give_or_take, pegs_text, percent, span


def _share(share: float | None, interval: Interval | None) -> Cell:
    if share is None or interval is None:
        return Cell("-")
    return Cell(percent(share), span(interval))


def _fields(name: str, value: float | None, interval: Interval | None) -> dict[str, object]:
    low, high = interval if interval and value is not None else (None, None)
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def _win_rate(rating: Rating) -> float | None:
    return rating.win_rate if rating.costs else None


def cost_text(rating: Rating, part: Part) -> str:
    """Write what a part of the game costs, in points, with half the width of its interval."""
    if part not in rating.costs:
        return "-"
    return give_or_take(rating.costs[part], rating.costs_ci[part])


def _count(heading: str, name: str) -> Column[Rating]:
    return Column(
        heading,
        lambda row: getattr(row, name),
        Style.MINOR,
        data=lambda row: {name: getattr(row, name)},
    )


def _number(heading: str, name: str) -> Column[Rating]:
    return Column(
        heading,
        lambda row: amount(row.numbers.get(name)),
        data=lambda row: {name: row.numbers.get(name)},
    )


_RATING: Column[Rating] = Column(
    "Rating",
    lambda row: _share(_win_rate(row), row.win_rate_ci),
    Style.RANKS,
    has_interval=True,
    data=lambda row: _fields("rating", _win_rate(row), row.win_rate_ci),
)
_PEGS: Column[Rating] = Column(
    "Pegs given\naway a deal",
    lambda row: pegs_text(row.pegs_a_deal, row.pegs_a_deal_ci),
    data=lambda row: _fields("pegs_a_deal", row.pegs_a_deal, row.pegs_a_deal_ci),
)
_COUNTS = [_count("Games", "games"), _count("Forfeits", "forfeits")]
_SPENDING: list[Column[Rating]] = [
    Column(
        "Random\nmoves",
        lambda row: percent(row.random_share),
        data=lambda row: {"random_share": row.random_share},
    ),
    _number("Tokens\nin", "input_tokens"),
    _number("\nout", "output_tokens"),
    _number("Cost", "cost"),
]


def ranking(ratings: Sequence[Rating]) -> DataTable[Rating]:
    won: Column[Rating] = Column(
        "Really won", lambda row: _share(row.won, row.won_ci), has_interval=True
    )
    columns = [BOT, _RATING, won, *_COUNTS]
    return DataTable("Win rates against champion", columns, ratings, places_of(ratings))


def costs(
    ratings: Sequence[Rating], link: Callable[[Rating, Part], str] = lambda rating, part: ""
) -> DataTable[Rating]:
    def column(part: Part) -> Column[Rating]:
        return Column(PARTS[part], lambda row: Cell(cost_text(row, part), link=link(row, part)))

    return DataTable("Where the points of win rate went", [BOT, *map(column, Part), _PEGS], ratings)


def models(ratings: Sequence[Rating]) -> DataTable[Rating]:
    columns: list[Column[Rating]] = [
        BOT,
        Column("Rating", lambda row: percent(_win_rate(row)), Style.RANKS),
        Column("Pegs\na deal", lambda row: decimal(row.pegs_a_deal)),
        *_SPENDING,
    ]
    return DataTable("Strength and cost", columns, ratings, in_turn(ratings))


def spreadsheet(ratings: Sequence[Rating]) -> DataTable[Rating]:
    return DataTable("", [BOT, _RATING, _PEGS, *_COUNTS, *_SPENDING], ratings)
