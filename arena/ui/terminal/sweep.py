"""A sweep's answer: its best setting, whether that lead is real, and each setting's own effect."""

from arena.stats import Gap, Standings
from arena.ui.terminal.printing import percent, plural, print_table, say
from arena.ui.terminal.standings import print_faults, print_warnings


def gap_text(gap: Gap) -> str:
    low, high = (100 * end for end in gap.gap_ci)
    return "best" if low == high else f"{100 * gap.gap:+.2f} ({low:+.2f} to {high:+.2f})"


def _rivals(standings: Standings) -> list[Gap]:
    """The candidates that the games do not tell from the best."""
    return [gap for gap in standings.sweep[1:] if gap.gap_ci[1] >= 0]


def sweep_headline(standings: Standings) -> str:
    best, *others = standings.sweep
    if others and all(gap.win_rate == best.win_rate for gap in others):
        return f"All {len(standings.sweep)} candidates are level"
    if not others:
        return f"{best.bot} is the only candidate"
    return f"{best.bot} {'leads, but it is too close to call' if _rivals(standings) else 'is best'}"


def sweep_sentence(standings: Standings) -> str:
    best, rivals = standings.sweep[0], len(_rivals(standings))
    candidates = {gap.bot for gap in standings.sweep}
    against = ", ".join(row.bot for row in standings.standings if row.bot not in candidates)
    lead = " Its lead over every other candidate is beyond chance." * (len(candidates) > 1)
    doubt = f" The games do not tell it from {rivals} of the other {len(candidates) - 1}."
    return f"{best.bot} won {percent(best.win_rate)} against {against}.{doubt if rivals else lead}"


def print_sweep(standings: Standings) -> None:
    say(f"{sweep_headline(standings)}.")
    say(sweep_sentence(standings))
    print()
    gap = "Gap to the best, in points\n(95% interval)"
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
