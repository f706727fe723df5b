"""Who sits where, who deals, what may be played, and what a win is worth."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from referee.cribbage.cards import Card, rank, value

KEPT = 4  # cards in a hand after the throw
MAX_COUNT = 31
MAX_TARGET = 1000
SKUNK_MARGIN = 30
DOUBLE_SKUNK_MARGIN = 60


@dataclass(frozen=True, slots=True)
class Rules:
    players: int = 2
    target: int = 121
    points: tuple[int, int, int] = (1, 2, 2)  # match points for a win, a skunk, a double skunk

    def __post_init__(self) -> None:
        if self.players not in (2, 3, 4):
            raise ValueError(f"players must be 2, 3 or 4, not {self.players}")
        if not 1 <= self.target <= MAX_TARGET:
            raise ValueError(f"target must be from 1 to {MAX_TARGET}, not {self.target}")
        if not all(0 <= points <= 1000 for points in self.points):
            raise ValueError("match points must be from 0 to 1000")

    @property
    def sides(self) -> int:
        """Three players play alone, and four play as two partnerships."""
        return 3 if self.players == 3 else 2

    @property
    def hand_size(self) -> int:
        return 6 if self.players == 2 else 5

    @property
    def throw_size(self) -> int:
        return self.hand_size - KEPT

    def side_of(self, seat: int) -> int:
        """A side is known by its lower seat: seats 0 and 2 are partners, as are 1 and 3."""
        return seat % self.sides


@cache
def clockwise_after(seat: int, players: int) -> tuple[int, ...]:
    """Return every seat in turn, from the left of `seat` round to `seat` itself."""
    return tuple((seat + step) % players for step in range(1, players + 1))


def left_of(seat: int, players: int) -> int:
    return (seat + 1) % players


def cut_for_deal(players: int, cut: Callable[[int], Sequence[Card]]) -> int:
    """The lowest rank deals, and seats tied for lowest cut again. `cut(n)` cuts `n` cards."""
    seats = list(range(players))
    while len(seats) > 1:
        ranks = [rank(card) for card in cut(len(seats))]
        seats = [
            seat for seat, cut_rank in zip(seats, ranks, strict=True) if cut_rank == min(ranks)
        ]
    return seats[0]


def playable(hand: Iterable[Card], count: int) -> tuple[Card, ...]:
    """Return the cards that do not take the count past 31."""
    return tuple([card for card in hand if count + value(card) <= MAX_COUNT])


class Loss(IntEnum):
    PLAIN = 0
    SKUNK = 1
    DOUBLE_SKUNK = 2


def loss_at(rules: Rules, score: int) -> Loss:
    """A loser who is more than 30 short is skunked, and more than 60 short is double skunked."""
    short = rules.target - score
    if short > DOUBLE_SKUNK_MARGIN:
        return Loss.DOUBLE_SKUNK
    return Loss.SKUNK if short > SKUNK_MARGIN else Loss.PLAIN


def judge_loss(rules: Rules, score: int, side: int, faulted: int | None) -> tuple[Loss, int]:
    """Return how badly `side` lost on `score`, and the winner's match points for that.

    `faulted` is the seat that forfeited the game, if any did. A fault never pays.
    """
    if faulted is not None and rules.side_of(faulted) == side:
        return Loss.SKUNK, max(rules.points)
    loss = loss_at(rules, score) if faulted is None else Loss.PLAIN
    return loss, rules.points[loss]


def winner_by_forfeit(rules: Rules, scores: Sequence[int], dealer: int, faulted: int) -> int:
    """The best of the other sides wins; of two that are level, the one that would show first."""
    sides = [rules.side_of(seat) for seat in clockwise_after(dealer, rules.players)]
    others = [side for side in sides if side != rules.side_of(faulted)]
    return max(others, key=lambda side: scores[side])
