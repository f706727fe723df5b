"""A duel's evidence and verdict in the terminal."""

from msgspec.structs import astuple

from arena.stats import BOUND, Duel, verdicts_of
from arena.ui.terminal.printing import command, percent, plural, say
from arena.ui.terminal.standings import print_faults, print_warnings

_TRACK = 31


def gauge(evidence: float, no_worse: bool) -> str:
    low, high = verdicts_of(no_worse)
    track = ["-"] * _TRACK
    track[_TRACK // 2] = "+"
    track[round((min(max(evidence / BOUND, -1), 1) + 1) / 2 * (_TRACK - 1))] = "O"
    return f"{low} |{''.join(track)}| {high}  {evidence:+.2f} of ±{BOUND:.2f}"


def print_duel(duel: Duel, folder: object) -> None:
    print(gauge(duel.llr, duel.no_worse) + "\n")
    print_warnings(duel.warnings)
    if not duel.games:
        print("No games have been played.")
        return
    print_faults(duel)
    print(f"See where it goes wrong:\n  {command('review', folder, '--bot', duel.new)}\n")
    say(verdict_sentence(duel))
    if gains := gain_sentence(duel):
        say(gains)


def claim(duel: Duel) -> str:
    margin = f"{duel.margin:g} points of win rate"
    return {
        "stronger": f"{duel.new} is stronger than {duel.old}",
        "not stronger": f"{duel.new} is not stronger than {duel.old} by {margin}",
        "no worse": f"{duel.new} is no worse than {duel.old}, to within {margin}",
        "worse": f"{duel.new} is worse than {duel.old}",
        "undecided": f"It is undecided whether {duel.new} is {duel.verdicts[1]} than {duel.old}",
    }[duel.verdict]


def verdict_sentence(duel: Duel) -> str:
    row = next(row for row in duel.standings if row.bot == duel.new)
    low, high = map(percent, row.win_rate_ci)
    forfeits = sum(fault.games for fault in duel.faults)
    doubt = f", but {plural(forfeits, 'game')} went by forfeit" if forfeits else ""
    won = f"{percent(row.win_rate)} of {duel.games:,} games"
    return f"{claim(duel)}: it won {won} ({low} to {high}){doubt}."


def gain_sentence(duel: Duel) -> str:
    if not (gain := duel.gain_per_deal):
        return ""
    errors = ["", "", ""]
    if duel.gain_per_deal_ci:
        errors = [f" ±{(high - low) / 2:.2f}" for low, high in astuple(duel.gain_per_deal_ci)]
    return (
        f"Points a deal: {gain.play:+.2f}{errors[0]} in play, {gain.hand:+.2f}{errors[1]} in hand,"
        f" {gain.crib:+.2f}{errors[2]} in the crib."
    )
