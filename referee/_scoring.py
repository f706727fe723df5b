"""What cards are worth, in the play and in the show."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from referee._cards import DECK, RANK, VALUE, Card, in_order


@dataclass(frozen=True, slots=True)
class Combination:
    kind: str  # fifteen, thirty-one, pair, run, flush or nobs
    cards: tuple[Card, ...]
    points: int


# A set of ranks is a bit mask, and the sets that are runs map to their length.
_BIT = {card: 1 << RANK[card] for card in DECK}
_RUNS = {((1 << size) - 1) << low: size for size in range(3, 9) for low in range(1, 15 - size)}
# The three ranks that a run within a count of 31 can end on. Most piles are ruled out by this.
_RUN_ENDS = {
    sum(three)
    for low in range(1, 12)
    for high in range(low + 3, 15)
    if sum(min(rank, 10) for rank in range(low, high)) <= 31
    for three in combinations([1 << rank for rank in range(low, high)], 3)
}


def play_points(pile: Sequence[Card], count: int) -> int:
    """Points for the last card of `pile`, the cards of this count, which add up to `count`."""
    points = 2 if count == 15 or count == 31 else 0
    size = len(pile)
    if size < 2:
        return points
    last, before = _BIT[pile[-1]], _BIT[pile[-2]]
    if last == before:
        same = 2
        while same < size and _BIT[pile[-1 - same]] == last:
            same += 1
        return points + same * (same - 1)
    if size < 3 or last | before | _BIT[pile[-3]] not in _RUN_ENDS:
        return points
    run = ranks = 0
    for card in reversed(pile):
        if ranks & _BIT[card]:
            break
        ranks |= _BIT[card]
        if ranks in _RUNS:
            run = _RUNS[ranks]
    return points + run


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
_WEIGHT = {card: VALUE[card] | 1 << 6 | _BIT[card] << 9 for card in DECK}
# By number and rank bits. A repeated rank carries in the sum, so it never looks like a run.
_PAIRS = {2 | 2 << rank << 3 for rank in range(1, 14)}
_SHOW_RUNS = {size | ranks << 3: size for ranks, size in _RUNS.items()}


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
