"""A duel's evidence and verdict in the terminal."""

from arena.stats import BOUND, Duel
from arena.ui.terminal.printing import command, percent, plural, say
from arena.ui.terminal.standings import print_faults

_TRACK = 31


def gauge(evidence: float) -> str:
    track = ["-"] * _TRACK
    track[_TRACK // 2] = "+"
    track[round((min(max(evidence / BOUND, -1), 1) + 1) / 2 * (_TRACK - 1))] = "O"
    return f"not stronger |{''.join(track)}| stronger  {evidence:+.2f} of ±{BOUND:.2f}"


def print_duel(duel: Duel, folder: object) -> None:
    print(gauge(duel.llr) + "\n")
    if not duel.games:
        print("No games have been played.")
        return
    print_faults(duel.faults)
    print(f"See where it goes wrong:\n  {command('review', folder, '--bot', duel.new)}\n")
    row = next(row for row in duel.standings if row.bot == duel.new)
    low, high = map(percent, row.win_rate_ci)
    claim = {
        "stronger": f"{duel.new} is stronger than {duel.old}",
        "not stronger": f"{duel.new} is not stronger than {duel.old} by {duel.margin:g} points",
        "undecided": f"It is undecided whether {duel.new} is stronger than {duel.old}",
    }[duel.verdict]
    forfeits = sum(fault.games for fault in duel.faults)
    doubt = f", but {plural(forfeits, 'game')} went by forfeit" if forfeits else ""
    say(
        f"{claim}: it won {percent(row.win_rate)} of {duel.games:,} games ({low} to {high}){doubt}."
    )
    if gain := duel.gain_per_deal:
        print(f"Points a deal: {gain.play:+.2f} in play, {gain.hand:+.2f} in hand,", end=" ")
        print(f"{gain.crib:+.2f} in the crib.")
