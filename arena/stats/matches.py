"""Answer questions about one bot or two in a tallied match."""

from collections import Counter
from collections.abc import Callable, Iterable

from arena.stats.sums import COLUMNS, GAMES, WINS, RoundResult
from arena.stats.tally import Tally


class Match:
    def __init__(self, tally: Tally, names: list[str] | None = None) -> None:
        """Wrap a tally. Any `names` stand in for those of its bots."""
        self.tally = tally
        self.sums = tally.sums()
        self.bots = names or list(tally.sides)

    def column(self, bot: str, column: int) -> int:
        return self.bots.index(bot) * COLUMNS + column

    def total(self, bot: str, column: int) -> int:
        return self.sums.totals[self.column(bot, column)]

    def figure(self, result: RoundResult, bot: str, column: int) -> int:
        """Return a bot's games, wins or match points in a round, or 0 if it is not here."""
        return result[3 * self.bots.index(bot) + column] if bot in self.bots else 0

    def rounds(self, bot: str, column: int = WINS, most: int = 1) -> Counter[tuple[int, int]]:
        """Count the rounds by the bot's (wins, games), or by (figure, `most` possible)."""
        return self._count(
            lambda r: (self.figure(r, bot, column), most * self.figure(r, bot, GAMES))
        )

    def rounds_against(self, bot: str, other: str) -> Counter[tuple[int, int]]:
        """Count the rounds by (wins, games), over the games that one of these two won."""
        return self._count(lambda result: self.between(result, bot, other))

    def between(self, result: RoundResult, bot: str, other: str) -> tuple[int, int]:
        won = self.figure(result, bot, WINS)
        return won, won + self.figure(result, other, WINS)

    def _count(self, kind: Callable[[RoundResult], tuple[int, int]]) -> Counter[tuple[int, int]]:
        found: Counter[tuple[int, int]] = Counter()
        for result, times in self.sums.results.items():
            if (key := kind(result))[1]:
                found[key] += times
        return found


def total_of(matches: Iterable[Match], bot: str, column: int) -> int:
    return sum(match.total(bot, column) for match in matches if bot in match.bots)
