"""A league's table and its broken entries."""

from pathlib import Path

from arena.entries import install_command
from arena.league import LeagueStandings
from arena.ui.terminal.printing import plural, say, warn, wrapped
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
    for entry in league.entries:
        if entry.commit and entry.bot in in_table:
            branch = f"branch {entry.branch}, " if entry.branch else ""
            say(f"{entry.bot} plays {branch}commit {entry.commit[:10]}.")
        for note in entry.notes if not entry.problem else ():
            say(f"{entry.bot}: {note}", "Note: ")
    if any(entry.problem for entry in league.entries):
        print("A broken entry is checked again when it or the limits change, or with --retry.")
    if site:
        print(f"The site is {printable(str(site / 'index.html'))}")


def tell_the_organiser(league: LeagueStandings) -> None:
    """Say on standard error what only the organiser can mend."""
    for entry in league.entries:
        if entry.setback:
            warn(f"{entry.bot} is not taken in yet, through no fault of its own: {entry.setback}")
        if entry.packages:
            command = install_command(entry.packages)
            warn(f"{entry.bot} asks for packages. If you trust them, run: {command}")
