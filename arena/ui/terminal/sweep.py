"""This module prints a sweep's best candidate, how sure that is, and each setting's effect."""

from arena.stats.standings import Standings
from arena.stats.sweep import Gap, rivals_of_best
from arena.ui.terminal.printing import percent, plural, say
from arena.ui.terminal.standings import print_faults, print_warnings
from arena.ui.terminal.tables import print_table


def gap_text(gap: Gap) -> str:
    low, high = (100 * end for end in gap.gap_ci)
    return "-" if low == high else f"{100 * gap.gap:+.2f} ({low:+.2f} to {high:+.2f})"


def sweep_sentence(standings: Standings) -> str:
    if standings.games_left:
        return "These figures are of the games so far, and the best may be any candidate."
    best = standings.sweep[0]
    rivals = len(rivals_of_best(standings.sweep))
    candidates = {gap.bot for gap in standings.sweep}
    against = ", ".join(row.bot for row in standings.standings if row.bot not in candidates)
    lead = " Its lead over every other candidate is beyond chance." * (len(candidates) > 1)
    caveat = f" The games do not tell it from {rivals} of the other {len(candidates) - 1}."
    return f"{best.bot} won {percent(best.win_rate)} against {against}.{caveat if rivals else lead}"


def print_sweep(standings: Standings) -> None:
    say(sweep_sentence(standings))
    print()
    gap = "Gap to the first, in points\n(95% interval)"
    print_table(
        f"The sweep: {plural(standings.games, 'game')} on shared cards",
        ["#", "Candidate", "Win rate", gap],
        ([n, g.bot, percent(g.win_rate, 2), gap_text(g)] for n, g in enumerate(standings.sweep, 1)),
    )
    if standings.effects:
        print_table(
            "Each setting's own effect, averaged over the others",
            ["Setting", "Win rate", gap],
            (
                [g.bot, percent(g.win_rate, 2), gap_text(g)]
                for gaps in standings.effects.values()
                for g in gaps
            ),
            words=(0,),
        )
    print_warnings(standings.warnings)
    print_faults(standings)
