"""A league's table and its broken entries."""

from pathlib import Path

from arena.league import LeagueStandings
from arena.ui.terminal.printing import plural, say, wrapped
from arena.ui.terminal.standings import print_rankings, print_warnings
from referee.formats import printable


def print_league(league: LeagueStandings, site: Path | None) -> None:
    print(f"{plural(league.played, 'game')} played now; {league.games:,} are in the table.\n")
    if league.games:
        print_rankings(league)
    print_warnings(league.warnings)
    in_table = {row.bot for row in league.standings}
    for entry in league.entries:
        if entry.problem:
            stays = " Its last working version stays in the table." * (entry.bot in in_table)
            say(f"{entry.bot} is broken.{stays}")
            for line in entry.problem.splitlines():
                print(wrapped(printable(line), "  ", "    "))
            print()
    if any(entry.problem for entry in league.entries):
        print("A broken entry is checked again when it changes, or with --retry.")
    if site:
        print(f"The site is {printable(str(site / 'index.html'))}")
