"""Any kind of result: its headline, and how it is printed."""

from arena.stats import Duel, Row, Standings, Tuning
from arena.ui.terminal.duel import claim
from arena.ui.terminal.printing import percent, print_table
from arena.ui.terminal.standings import print_standings
from arena.ui.terminal.sweep import print_sweep, sweep_headline
from arena.ui.terminal.tuning import print_tuning, tuning_headline


def _record(row: Row) -> tuple[object, ...]:
    return row.games, row.wins, row.match_points, row.elo


def headline(standings: Standings, ahead: str = "finishes first") -> str:
    """What the games show, in a few words. A clear leader is said to be `ahead`."""
    if isinstance(standings, Duel):
        return claim(standings)
    if isinstance(standings, Tuning):
        return tuning_headline(standings)
    if standings.sweep:
        return sweep_headline(standings)
    top, groups = standings.standings[0], len(standings.groups)
    if groups > 1:
        return f"{groups} separate groups, which never met"
    level = [row.bot for row in standings.standings if _record(row) == _record(top)]
    if len(level) > 1 and not top.apart_from_next:
        others = level[1] if len(level) == 2 else f"{len(level) - 1} others"
        return f"{top.bot} and {others} are level"
    return f"{top.bot} {ahead if top.apart_from_next else 'leads, but it is too close to call'}"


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
    print_commits(standings)
    if isinstance(standings, Tuning):
        print_tuning(standings)
    elif standings.sweep:
        print_sweep(standings)
    else:
        print_standings(standings, first_game)
