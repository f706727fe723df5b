"""This module prints a duel's evidence and verdict."""

from msgspec.structs import astuple

from arena.stats.duel import Duel
from arena.stats.sequential import BOUND, verdicts_of
from arena.ui.terminal.printing import command, percent, plural, say, width
from arena.ui.terminal.standings import print_faults, print_numbers, print_warnings

_HALF_TRACK = 15


def gauge(evidence: float, no_worse: bool) -> str:
    low, high = verdicts_of(no_worse)
    figures = f"{evidence:+.2f} of ±{BOUND:.2f}"
    half = min(max((width() - len(low + high + figures) - 9) // 2, 2), _HALF_TRACK)
    track = list(f"{'-' * half}+{'-' * half}")
    track[round((min(max(evidence / BOUND, -1), 1) + 1) * half)] = "O"
    return f"{low} |{''.join(track)}| {high}  {figures}"


def print_duel(duel: Duel, folder: object) -> None:
    print(gauge(duel.llr, duel.no_worse) + "\n")
    print_warnings(duel.warnings)
    if not duel.games:
        print("No games have been played.")
        return
    print_numbers({row.bot: row.numbers for row in duel.standings})
    print_faults(duel)
    print(f"See where it goes wrong:\n  {command('review', folder, '--bot', duel.new)}\n")
    print_verdict(duel)
    for sentence in filter(None, [parts_sentence(duel), gain_sentence(duel)]):
        say(sentence)


def print_verdict(duel: Duel) -> None:
    say(verdict_sentence(duel))
    if duel.caveat:
        say(duel.caveat)


def verdict_sentence(duel: Duel) -> str:
    row = next(row for row in duel.standings if row.bot == duel.new)
    low, high = map(percent, row.win_rate_ci)
    forfeits = sum(fault.games for fault in duel.faults)
    caveat = f", but {plural(forfeits, 'game')} went by forfeit" if forfeits else ""
    won = f"{percent(row.win_rate)} of {duel.games:,} games"
    who = "it" if duel.verdict != "undecided" else duel.new
    return f"{duel.headline}: {who} won {won} ({low} to {high}){caveat}."


def parts_sentence(duel: Duel) -> str:
    """Say in which parts of the game the new bot gains or loses, where the games show that."""
    gains = duel.gain_by_part
    if not gains:
        return ""
    whole = sum(gains.values())
    figures = []
    clear = []
    for part, gain in gains.items():
        low, high = duel.gain_by_part_ci[part]
        figures.append(f"{100 * gain:+z.1f} ±{50 * (high - low):.1f} in the {part}")
        if low * whole > 0 and high * whole > 0:
            clear.append(f"the {part}")
    change = "gain" if whole > 0 else "loss"
    where = f"Its {change} lies in {' and '.join(clear)}. " if clear else ""
    return f"{where}Points of win rate: {', '.join(figures)}."


def gain_sentence(duel: Duel) -> str:
    if not (gain := duel.gain_per_deal):
        return ""
    errors = ["", "", ""]
    if duel.gain_per_deal_ci:
        errors = [f" ±{(high - low) / 2:.2f}" for low, high in astuple(duel.gain_per_deal_ci)]
    return (
        f"Points a deal: {gain.play:+z.2f}{errors[0]} in play,"
        f" {gain.hand:+z.2f}{errors[1]} in hand, {gain.crib:+z.2f}{errors[2]} in the crib."
    )
