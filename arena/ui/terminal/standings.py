"""This module prints the standings."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import astuple

from arena.stats.ranking import Measure
from arena.stats.standings import FaultRow, Row, Standings
from arena.ui.terminal.printing import (
    amount,
    command,
    decimal,
    milliseconds,
    percent,
    plural,
    say,
)
from arena.ui.terminal.tables import print_table
from referee.formats.text import excerpt, printable

_MOST_IN_GRID = 40


def elo_text(row: Row) -> str:
    if row.elo is None or row.elo_ci is None:
        return "-"
    return f"{round(row.elo):+} ±{row.elo_ci[1] - row.elo:.0f}"


def places(rows: list[Row]) -> list[str]:
    """Return each rank, marked if the games do not yet tell its bot from the next one."""
    return [f"{n}{'~' if row.apart_from_next is False else ''}" for n, row in enumerate(rows, 1)]


def points_span(row: Row, dash: str = "-") -> str:
    return dash.join(decimal(end, 3) for end in row.match_points_per_game_ci)


def _ranking(title: str, rows: list[Row], measure: Measure) -> None:
    """Print one group's ranking. The figure that ranks comes first, and each has its interval."""
    spans = [f"{100 * row.win_rate_ci[0]:.1f}-{percent(row.win_rate_ci[1])}" for row in rows]
    rates = [
        f"{percent(row.win_rate if row.games else None)} {span:>{max(map(len, spans))}}"
        for row, span in zip(rows, spans, strict=True)
    ]
    points = [f"{row.match_points_per_game:.3f} {points_span(row)}" for row in rows]
    figures = {
        Measure.MATCH_POINTS: ("Points a game\n95% interval", points),
        Measure.WIN_RATE: ("Win rate\n95% interval", rates),
        Measure.ELO: ("Elo", list(map(elo_text, rows))),
    }
    if rows[0].elo is None:
        del figures[Measure.ELO]
    columns: list[tuple[str, Sequence[object]]] = [
        ("#", places(rows)),
        ("Bot", [row.bot for row in rows]),
        *(figures[each] for each in sorted(figures, key=lambda each: each is not measure)),
        ("Games", [row.games for row in rows]),
        ("Avg\npegs", [decimal(row.avg_pegs, 1) for row in rows]),
    ]
    headers, cells = zip(*columns, strict=True)
    print_table(title, headers, zip(*cells, strict=True))


def print_rankings(standings: Standings) -> None:
    groups = standings.groups
    measure = standings.ranked_by
    for number, rows in enumerate(groups, 1):
        name = f"Group {number}" if len(groups) > 1 else "Standings"
        _ranking(f"{name}, by {measure.words}", rows, measure)
    if any(row.apart_from_next is False for row in standings.standings):
        say("The games do not yet tell this bot from the one below it.", "~ ")
        print()


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(warning, "Note: ")
        print()


def _skunks(rows: list[Row]) -> None:
    print_table(
        "Match points, skunks (with double skunks), faults and time",
        [
            "#",
            "Bot",
            "Match\npoints",
            "Skunks\ngiven",
            "\ntaken",
            "Forfeits",
            "Restarts",
            "ms a\nmove",
        ],
        (
            [
                *(place, row.bot, row.match_points),
                f"{row.skunks_given:,} ({row.double_skunks_given:,})",
                f"{row.skunks_taken:,} ({row.double_skunks_taken:,})",
                *(row.forfeits, row.restarts, milliseconds(row.ms_per_move)),
            ]
            for place, row in enumerate(rows, 1)
        ),
    )


def _head_to_head(standings: Standings) -> None:
    bots = [row.bot for row in standings.standings]
    if len(bots) > _MOST_IN_GRID:
        say("The head-to-head table is too wide for a terminal; `arena report` draws it.")
        print()
        return
    wins = standings.head_to_head()

    def share(bot: str, other: str) -> str:
        won, lost = wins.get((bot, other), (0, 0))
        return percent(won / (won + lost) if won + lost else None)

    title = "Head to head: the row's share of the wins"
    by_name = len(bots) <= 5 and all(len(bot) <= 10 and bot.isascii() for bot in bots)
    heads = [printable(bot) if by_name else f"#{n}" for n, bot in enumerate(bots, 1)]
    rows = ([n, bot, *(share(bot, other) for other in bots)] for n, bot in enumerate(bots, 1))
    print_table(title, ["#", "Bot", *heads], rows)


def print_points(rows: list[Row]) -> None:
    print_table(
        "Points per deal",
        ["#", "Bot", "As dealer\nplay", "\nhand", "\ncrib", "Not dealer\nplay", "\nhand"],
        (
            [n, row.bot, *map(decimal, astuple(row.points_per_deal))]
            for n, row in enumerate(rows, 1)
        ),
    )


def print_numbers(totals: Mapping[str, Mapping[str, float]]) -> None:
    """Print the totals of the numbers on each bot's replies, if any bot gave some."""
    names = list(dict.fromkeys(name for numbers in totals.values() for name in numbers))
    if names:
        rows = (
            [bot, *(amount(numbers.get(name)) for name in names)]
            for bot, numbers in totals.items()
            if numbers
        )
        headers = ["Bot", *(excerpt(name, 32) for name in names)]
        print_table("Numbers on replies, in all", headers, rows, words=(0,))


def print_faults(standings: Standings) -> None:
    for restart in standings.restart_causes:
        times = plural(restart.times, "time")
        kind = excerpt(restart.kind, 20)
        first = f"The first time, in game {restart.game}: {excerpt(restart.detail, 400)}."
        say(f"{restart.bot} was restarted {times} ({kind}). {first}")
        if not any((f.bot, f.kind) == (restart.bot, restart.kind) for f in standings.faults):
            for line in restart.stderr.splitlines()[-12:]:
                print(f"  stderr:  {excerpt(line, 400)}")
        print()
    print_fault_rows(standings.faults)


def print_fault_rows(faults: Iterable[FaultRow]) -> None:
    for fault in faults:
        games = plural(fault.games, "game")
        if fault.kind == "out":
            say(f"{fault.bot} forfeited {games} more without playing, after too many faults.")
        else:
            say(f"{fault.bot} forfeited {games} ({excerpt(fault.kind, 20)}). The first time:")
            say(excerpt(fault.detail, 400), "  cause:   ")
            print(f"  request: {excerpt(fault.request or '(none)', 1000)}")
            print(f"  reply:   {excerpt(fault.reply or '(none)', 400)}")
            for line in fault.stderr.splitlines()[-12:]:
                print(f"  stderr:  {excerpt(line, 400)}")
            print(f"  {command('replay', fault.log, '--game', fault.game)}")
        print()


def print_standings(standings: Standings, first_game: int = 1) -> None:
    if not standings.games:
        print_warnings(standings.warnings)
        return
    print(f"{plural(standings.games, 'game')} in {plural(len(standings.matches), 'match')}\n")
    print_rankings(standings)
    print_warnings(standings.warnings)
    _skunks(standings.standings)
    _head_to_head(standings)
    print_points(standings.standings)
    print_numbers({row.bot: row.numbers for row in standings.standings})
    print_faults(standings)
    print(f"Replay a game:\n  {command('replay', standings.matches[0].log, '--game', first_game)}")
