"""What cards are worth, in the play and in the show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from referee._cards import DECK, RANK, VALUE, Card, in_order


@dataclass(frozen=True, slots=True)
class Combination:
    kind: str  # fifteen, thirty-one, pair, run, flush or nobs
    cards: tuple[Card, ...]
    points: int


COUNT_POINTS = [2 * (count in (15, 31)) for count in range(32)]
_RANK_VALUES = [min(rank, 10) for rank in range(14)]


class Tail:
    """The last ranks of a pile, as far back as a pair or a run can reach.

    A tail is scored once, and remembers where each rank leads: `tail.then[rank] or tail.add(rank)`.
    """

    __slots__ = ("points", "ranks", "then")

    def __init__(self, ranks: tuple[int, ...]) -> None:
        self.ranks = ranks
        self.then: list[Tail | None] = [None] * 14
        size = len(ranks)
        if len(set(ranks)) == 1:
            self.points = size * (size - 1)
        else:
            runs = [n for n in range(3, size + 1) if max(ranks[-n:]) - min(ranks[-n:]) == n - 1]
            self.points = max(runs, default=0)

    def add(self, rank: int) -> "Tail":
        ranks = (*self.ranks, rank)
        while len(set(ranks)) > 1 and not _could_run(ranks):
            ranks = ranks[1:]
        if len(ranks) > 4:  # rare, and so many that memory would grow for a million games
            return Tail(ranks)
        tail = self.then[rank] = _tail(ranks)
        return tail


def _could_run(ranks: tuple[int, ...]) -> bool:
    """No rank repeats, and a run from the lowest to the highest fits in a count."""
    return len(set(ranks)) == len(ranks) and sum(_RANK_VALUES[min(ranks) : max(ranks) + 1]) <= 31


_tail = cache(Tail)
NO_TAIL = Tail(())


def play_points(pile: Sequence[Card], count: int) -> int:
    """Points for the last card of `pile`, the cards of this count, which add up to `count`."""
    tail = NO_TAIL
    for card in pile:
        tail = tail.then[RANK[card]] or tail.add(RANK[card])
    return tail.points + (COUNT_POINTS[count] if count <= 31 else 0)


def play_combinations(pile: Sequence[Card]) -> list[Combination]:
    """The reasons for `play_points`. Three or four of a rank make one `pair` of 6 or 12."""
    count = sum(VALUE[card] for card in pile)
    tail = play_points(pile, 0)
    found = []
    if for_count := play_points(pile, count) - tail:
        found.append(Combination("fifteen" if count == 15 else "thirty-one", (*pile,), for_count))
    if tail and RANK[pile[-1]] == RANK[pile[-2]]:
        found.append(Combination("pair", (*pile[-{2: 2, 6: 3, 12: 4}[tail] :],), tail))
    elif tail:
        found.append(Combination("run", (*pile[-tail:],), tail))
    return found


# Added up over some cards, this holds their count, their number and the sum of their rank bits.
_WEIGHT = {card: VALUE[card] | 1 << 6 | 1 << RANK[card] << 9 for card in DECK}
# By number and rank bits. A repeated rank carries in the sum, so it never looks like a run.
_PAIRS = {2 | 2 << rank << 3 for rank in range(1, 14)}
_SHOW_RUNS = {
    size | ((1 << size) - 1) << low << 3: size for size in (3, 4, 5) for low in range(1, 15 - size)
}


def _by_rank(cards: Sequence[Card]) -> list[tuple[str, int, int]]:
    """Fifteens, pairs and runs, each with its points and a bit for each of its cards."""
    sums = [0]
    for card in cards:
        weight = _WEIGHT[card]
        sums += [total + weight for total in sums]
    fifteens, pairs, runs = [], [], []
    for subset, total in enumerate(sums):
        if total & 63 == 15:
            fifteens.append(("fifteen", 2, subset))
        if total >> 6 in _PAIRS:
            pairs.append(("pair", 2, subset))
        elif total >> 6 in _SHOW_RUNS:
            runs.append(("run", _SHOW_RUNS[total >> 6], subset))
    longest = max(runs)[1] if runs else 0
    return fifteens + pairs + [run for run in runs if run[1] == longest]


def _flush(hand: Sequence[Card], starter: Card, crib: bool) -> int:
    a, b, c, d = hand
    if not a[1] == b[1] == c[1] == d[1]:
        return 0
    if starter[1] == a[1]:
        return 5
    return 0 if crib else 4


_NOBS = {starter: "J" + starter[1] for starter in DECK}


def show_combinations(hand: Sequence[Card], starter: Card, crib: bool = False) -> list[Combination]:
    """Everything that four cards and the starter score, in the order that players call it."""
    five = in_order([*hand, starter])
    found = [
        Combination(kind, tuple(card for at, card in enumerate(five) if subset >> at & 1), points)
        for kind, points, subset in _by_rank(five)
    ]
    if flush := _flush(hand, starter, crib):
        found.append(Combination("flush", (*in_order(hand), starter)[:flush], flush))
    if _NOBS[starter] in hand:
        found.append(Combination("nobs", (_NOBS[starter],), 1))
    return found


# Adding up the keys of some cards counts each rank in its own three bits.
RANK_KEY = {card: 1 << 3 * (RANK[card] - 1) for card in DECK}
_rank_points: dict[int, int] = {}


def rank_points(cards: Sequence[Card]) -> int:
    """Fifteens, pairs and runs among up to five cards. Each set of ranks is counted once."""
    key = sum(map(RANK_KEY.__getitem__, cards))
    if key not in _rank_points:
        _rank_points[key] = sum([points for _, points, _ in _by_rank(cards)])
    return _rank_points[key]


def show_points(hand: Sequence[Card], starter: Card, crib: bool = False) -> int:
    """The total of `show_combinations`, by table look-up."""
    a, b, c, d = hand
    try:
        points = _rank_points[
            RANK_KEY[a] + RANK_KEY[b] + RANK_KEY[c] + RANK_KEY[d] + RANK_KEY[starter]
        ]
    except KeyError:
        points = rank_points((a, b, c, d, starter))
    if a[1] == b[1]:
        points += _flush(hand, starter, crib)
    return points + 1 if _NOBS[starter] in hand else points
