"""The duel's sequential probability ratio test, on rounds that score 0, 1/2 or 1."""

from collections.abc import Sequence
from math import log

from referee.formats.log import GameRecord

BOUND = log(0.95 / 0.05)  # both error rates are 5%
_SCORES = (0.0, 0.5, 1.0)


def _log_likelihood(counts: Sequence[float], mean: float) -> float:
    """Return the log-likelihood of the likeliest distribution with this mean, up to a constant."""
    low, even, high = counts
    a, b, c = (score - mean for score in _SCORES)
    # The sum of n*d / (1 + t*d) is zero. Cleared of fractions, that is a quadratic in t,
    # and just one root keeps every 1 + t*d positive.
    square = (low + even + high) * a * b * c
    linear = low * a * (b + c) + even * b * (a + c) + high * c * (a + b)
    constant = low * a + even * b + high * c
    t = 2 * constant / ((linear**2 - 4 * square * constant) ** 0.5 - linear)
    return -(low * log(1 + t * a) + even * log(1 + t * b) + high * log(1 + t * c))


def log_likelihood_ratio(counts: Sequence[int], null: float, alternative: float) -> float:
    """Weigh two win rates against each other. `counts` runs from rounds lost to rounds won."""
    filled = [count or 0.001 for count in counts]
    return _log_likelihood(filled, alternative) - _log_likelihood(filled, null)


def verdicts_of(no_worse: bool) -> tuple[str, str]:
    """Return a duel's verdicts at its lower bound and at its upper one."""
    return ("worse", "no worse") if no_worse else ("not stronger", "stronger")


class SequentialTest:
    """Decides between a win rate of 50% and one of 50% plus `margin` percentage points.

    To show that a bot is `no_worse`, it sets 50% against 50% less the margin.
    """

    def __init__(self, margin: float, bot: str = "", no_worse: bool = False) -> None:
        """Start a test of `bot`."""
        self.margin = margin
        self.no_worse = no_worse
        self._bot = bot
        self._rates = (0.5 - margin / 100, 0.5) if no_worse else (0.5, 0.5 + margin / 100)
        self.counts = [0, 0, 0]
        self.evidence = 0.0
        self.verdict = "undecided"

    @property
    def decided(self) -> bool:
        return self.verdict != "undecided"

    def add_round(self, games: Sequence[GameRecord]) -> None:
        """Weigh a round, unless a game of it was never played."""
        if not any(game.conceded for game in games):
            self.add(sum(game.seats[game.winner] == self._bot for game in games))

    def add(self, wins: int) -> None:
        if not self.decided:
            self.counts[wins] += 1
            self.evidence = log_likelihood_ratio(self.counts, *self._rates)
            if abs(self.evidence) >= BOUND:
                self.verdict = verdicts_of(self.no_worse)[self.evidence > 0]
