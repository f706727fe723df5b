"""Print the standings and the faults."""

from collections.abc import Iterable, Mapping

from arena.stats.standings import FaultRow, Row, Standings
from arena.ui.tables.standings import (
    BOT,
    details,
    rankings,
    reported_numbers,
)
from arena.ui.tables.table import Column, DataTable, Style, in_turn
from arena.ui.terminal.printing import say
from arena.ui.terminal.tables import print_ranked, print_table
from arena.ui.wording.figures import decimal, percent
from arena.ui.wording.results import command
from referee.formats.text import excerpt, plural, printable

_MOST_IN_GRID = 40


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(warning, "Note: ")
        print()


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

    def column(number: int, other: str) -> Column[str]:
        heading = printable(other) if by_name else f"#{number}"
        return Column(heading, lambda bot: share(bot, other))

    others = [column(number, other) for number, other in enumerate(bots, 1)]
    print_table(DataTable(title, [Column("Bot", str, Style.NAME), *others], bots, in_turn(bots)))


def _points(rows: list[Row]) -> None:
    columns: list[Column[Row]] = [
        BOT,
        Column("As dealer\nplay", lambda row: decimal(row.points_per_deal.dealer_play)),
        Column("\nhand", lambda row: decimal(row.points_per_deal.dealer_hand)),
        Column("\ncrib", lambda row: decimal(row.points_per_deal.dealer_crib)),
        Column("Not dealer\nplay", lambda row: decimal(row.points_per_deal.non_dealer_play)),
        Column("\nhand", lambda row: decimal(row.points_per_deal.non_dealer_hand)),
    ]
    print_table(DataTable("Points per deal", columns, rows, in_turn(rows)))


def print_numbers(totals: Mapping[str, Mapping[str, float]]) -> None:
    print_table(reported_numbers(totals))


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
    print_ranked(rankings(standings))
    print_warnings(standings.warnings)
    print_table(details(standings.standings))
    _head_to_head(standings)
    _points(standings.standings)
    print_numbers({row.bot: row.numbers for row in standings.standings})
    print_faults(standings)
    print(f"Replay a game:\n  {command('replay', standings.matches[0].log, '--game', first_game)}")
