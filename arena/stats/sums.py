"""Add up rounds, keeping the sums that the error of a mean needs."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import combinations_with_replacement
from operator import add, mul
from typing import TypeAlias

from msgspec import Struct

# A round is a row of numbers. Each bot, in the header's order, has these columns.
GAMES, WINS, MATCH_POINTS = range(3)
DEALT, PLAY, HAND, CRIB, NOT_DEALT, OTHER_PLAY, OTHER_HAND = range(3, 10)  # a log's `points`
COLUMNS = 10

RoundResult: TypeAlias = tuple[int, ...]  # each bot's games, wins and match points


@cache
def _pairs_of_points(bots: int) -> list[tuple[int, int]]:
    points = [column for column in range(bots * COLUMNS) if column % COLUMNS >= DEALT]
    return list(combinations_with_replacement(points, 2))


class SumsRecord(Struct):
    results: list[tuple[RoundResult, int]]
    totals: list[int]
    products: list[int]
    rows: bytes


class RoundSums:
    def __init__(self, bots: int, keep_rows: bool = False) -> None:
        self.rows = array("d") if keep_rows else None  # each led by its round's number
        self.results: Counter[RoundResult] = Counter()
        self.totals = [0] * (bots * COLUMNS)
        self._pairs = _pairs_of_points(bots)
        self._products = [0] * len(self._pairs)

    def add(self, rows: list[tuple[int, ...]], numbers: Iterable[int]) -> None:
        if self.rows is not None:
            for number, row in zip(numbers, rows, strict=True):
                self.rows.extend((number, *row))
        if rows:
            columns = list(zip(*rows, strict=True))
            results = [column for n, column in enumerate(columns) if n % COLUMNS < DEALT]
            self.results.update(zip(*results, strict=True))
            self.totals = list(map(add, self.totals, map(sum, columns)))
            products = (sum(map(mul, columns[a], columns[b])) for a, b in self._pairs)
            self._products = list(map(add, self._products, products))

    def merge(self, other: "RoundSums") -> None:
        if self.rows is not None:
            self.rows += other.rows or array("d")
        self.results.update(other.results)
        self.totals = list(map(add, self.totals, other.totals))
        self._products = list(map(add, self._products, other._products))

    def record(self) -> SumsRecord:
        rows = self.rows.tobytes() if self.rows else b""
        return SumsRecord(list(self.results.items()), self.totals, self._products, rows)

    def restore(self, record: SumsRecord) -> None:
        self.results = Counter(dict(record.results))
        self.totals = record.totals
        self._products = record.products
        if self.rows is not None:
            self.rows = array("d", record.rows)

    def squares(self, weights: Mapping[int, float]) -> float:
        """Return the sum over rounds of the square of this weighted sum of point columns."""
        return sum(
            weights[a] * weights[b] * product * (1 if a == b else 2)
            for (a, b), product in zip(self._pairs, self._products, strict=True)
            if a in weights and b in weights
        )
