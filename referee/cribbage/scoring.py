"""Score cards, in the play and in the show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from itertools import combinations

from referee.cribbage.cards import JACK, Card, in_order, rank, suit, total

GO_POINTS = 1  # for the last card of a count that stops short of 31


class Pattern(StrEnum):
    FIFTEEN = "fifteen"
    THIRTY_ONE = "thirty-one"
    PAIR = "pair"
    RUN = "run"
    FLUSH = "flush"
    NOBS = "nobs"


@dataclass(frozen=True, slots=True)
class Combination:
    kind: Pattern
    cards: tuple[Card, ...]
    points: int

    @property
    def name(self) -> str:
        """Return what players call it."""
        size = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven"}.get(len(self.cards))
        if self.kind is Pattern.PAIR:
            return f"{size} of a kind" if size else "a pair"
        names = {Pattern.RUN: f"a run of {size}", Pattern.FLUSH: "a flush"}
        return names.get(self.kind, self.kind.value)


def is_run(cards: Sequence[Card]) -> bool:
    """A run is three or more ranks in a row, in any order. The ace is always low."""
    ranks = sorted(map(rank, cards))
    return len(ranks) >= 3 and ranks == list(range(ranks[0], ranks[0] + len(ranks)))


def is_one_rank(cards: Sequence[Card]) -> bool:
    return len(set(map(rank, cards))) == 1


def is_one_suit(cards: Sequence[Card]) -> bool:
    return len(set(map(suit, cards))) == 1


def heels(starter: Card) -> int:
    """The dealer pegs 2 for turning up a jack."""
    return 2 if starter[0] == JACK else 0


# The play. `pile` holds the cards of this count, and the last of them is the one that scores.


def fifteen_or_thirty_one(pile: tuple[Card, ...]) -> list[Combination]:
    """A count of exactly 15 or 31 pegs 2."""
    kinds = {15: Pattern.FIFTEEN, 31: Pattern.THIRTY_ONE}
    return [Combination(kinds[total(pile)], pile, 2)] if total(pile) in kinds else []


def pair_in_play(pile: tuple[Card, ...]) -> list[Combination]:
    """Two, three or four of a rank in a row peg 2, 6 or 12."""
    for size, points in ((4, 12), (3, 6), (2, 2)):
        if len(pile) >= size and is_one_rank(pile[-size:]):
            return [Combination(Pattern.PAIR, pile[-size:], points)]
    return []


def run_in_play(pile: tuple[Card, ...]) -> list[Combination]:
    """The longest run that the last cards make pegs 1 a card."""
    for size in range(len(pile), 2, -1):
        if is_run(pile[-size:]):
            return [Combination(Pattern.RUN, pile[-size:], size)]
    return []


def play_combinations(pile: Sequence[Card]) -> list[Combination]:
    pile = tuple(pile)
    return fifteen_or_thirty_one(pile) + pair_in_play(pile) + run_in_play(pile)


# The show. `cards` is a hand or the crib, together with the starter.


def fifteens(cards: Sequence[Card]) -> list[Combination]:
    """Each different set of cards that adds up to 15 scores 2."""
    sets = (some for size in (2, 3, 4, 5) for some in combinations(cards, size))
    return [Combination(Pattern.FIFTEEN, some, 2) for some in sets if total(some) == 15]


def pairs(cards: Sequence[Card]) -> list[Combination]:
    """Each pair scores 2."""
    return [Combination(Pattern.PAIR, two, 2) for two in combinations(cards, 2) if is_one_rank(two)]


def runs(cards: Sequence[Card]) -> list[Combination]:
    """Each longest run scores 1 a card."""
    for size in (5, 4, 3):
        if found := [some for some in combinations(cards, size) if is_run(some)]:
            return [Combination(Pattern.RUN, some, size) for some in found]
    return []


def flush(hand: Sequence[Card], starter: Card, crib: bool) -> list[Combination]:
    """Four held cards of one suit score 4, and 5 with the starter. A crib needs all five."""
    if not is_one_suit(hand):
        return []
    if suit(starter) == suit(hand[0]):
        return [Combination(Pattern.FLUSH, (*in_order(hand), starter), 5)]
    return [] if crib else [Combination(Pattern.FLUSH, in_order(hand), 4)]


def nobs(hand: Sequence[Card], starter: Card) -> list[Combination]:
    """A held jack of the starter's suit scores 1."""
    jack = JACK + suit(starter)
    return [Combination(Pattern.NOBS, (jack,), 1)] if jack in hand else []


def show_combinations(hand: Sequence[Card], starter: Card, crib: bool = False) -> list[Combination]:
    """Return all that four cards and the starter score, in the order that players call it."""
    cards = in_order([*hand, starter])
    return (
        fifteens(cards)
        + pairs(cards)
        + runs(cards)
        + flush(hand, starter, crib)
        + nobs(hand, starter)
    )


# The totals. Suits matter to flushes and nobs alone, so the rest is cached by rank.


def points_of(found: Iterable[Combination]) -> int:
    return sum([combination.points for combination in found])


def play_points(pile: Sequence[Card]) -> int:
    return _play_points("".join(pile)[::2])


def rank_points(cards: Sequence[Card]) -> int:
    """Return the points for fifteens, pairs and runs."""
    return _rank_points("".join(sorted(cards))[::2])


def show_points(hand: Sequence[Card], starter: Card, crib: bool = False) -> int:
    """Return what four cards and the starter score."""
    by_suit = flush(hand, starter, crib) + nobs(hand, starter)
    return rank_points([*hand, starter]) + (points_of(by_suit) if by_suit else 0)


@lru_cache(maxsize=1 << 16)
def _play_points(ranks: str) -> int:
    return points_of(play_combinations([each + "C" for each in ranks]))


@cache
def _rank_points(ranks: str) -> int:
    cards = [each + "C" for each in ranks]
    return points_of(fifteens(cards) + pairs(cards) + runs(cards))
