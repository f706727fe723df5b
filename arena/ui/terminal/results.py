"""This module prints any kind of result."""

from arena.stats.standings import Standings
from arena.stats.tuning import Tuning
from arena.ui.terminal.printing import percent, say
from arena.ui.terminal.standings import print_standings
from arena.ui.terminal.sweep import print_sweep
from arena.ui.terminal.tables import print_table
from arena.ui.terminal.tuning import print_tuning


def print_commits(standings: Standings) -> None:
    rates = {row.bot: row.win_rate for row in standings.standings}
    if standings.commits:
        rows = (
            [bot, commit[:10], percent(rates.get(bot))] for bot, commit in standings.commits.items()
        )
        print_table(
            "Revisions, as they were entered", ["Bot", "Commit", "Win rate"], rows, words=(0, 1)
        )


def print_results(standings: Standings, first_game: int = 1) -> None:
    say(f"{standings.headline}.")
    print_commits(standings)
    if isinstance(standings, Tuning):
        print_tuning(standings)
    elif standings.sweep:
        print_sweep(standings)
    else:
        print_standings(standings, first_game)
