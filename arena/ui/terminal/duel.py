"""Print a duel's evidence and verdict."""

from arena.stats.duel import Duel
from arena.stats.sequential import BOUND, verdicts_of
from arena.ui.terminal.printing import say, width
from arena.ui.terminal.standings import print_faults, print_numbers, print_warnings
from arena.ui.wording.results import command, gain_sentence, parts_sentence, verdict_sentence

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
