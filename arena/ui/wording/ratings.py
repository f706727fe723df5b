"""Say in sentences how ratings compare, between bots or between versions."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from arena.analysis.rating import Rating
from arena.league.history import VersionChange

METHOD = (
    "A rating is the win rate against champion, estimated from each decision by roll-outs."
    " Champion itself rates 50%."
)


def gap_sentences(ratings: Sequence[Rating]) -> Iterator[str]:
    """Say how far each bot is above the next, on the same cards."""
    for rating, below in pairwise(ratings):
        if rating.by_pegs:
            yield (
                f"{rating.bot} and {below.bot} rate too low to tell apart, so they are in order of"
                " pegs given away."
            )
        elif rating.gap_to_next is not None and rating.gap_to_next_ci:
            low, high = rating.gap_to_next_ci
            yield (
                f"{rating.bot} is {100 * rating.gap_to_next:.1f} points above {below.bot}"
                f" ({100 * low:.1f} to {100 * high:.1f})."
            )


def change_sentence(change: VersionChange) -> str:
    low, high = change.elo_ci
    verdict = {
        "stronger": f"is stronger than version {change.since}",
        "weaker": f"is weaker than version {change.since}",
        "undecided": f"is not yet told apart from version {change.since}",
    }[change.verdict]
    return f"{verdict}: {change.elo:+.0f} Elo, with a 95% interval from {low:+.0f} to {high:+.0f}."
