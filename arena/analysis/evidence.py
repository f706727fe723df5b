"""Play two moves out in the same worlds, and keep what happened in each."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.analysis.champion import roll_out
from arena.analysis.judge import seed_of
from referee.cribbage.cards import DECK, Card, Move
from referee.cribbage.view import View


class DealOutcome(NamedTuple):
    """How the deal went after one move in one world."""

    chance: float  # of winning
    scores: Sequence[int]
    pegged: Sequence[int]  # by seat, in the whole play
    plays: Sequence[int]  # the places in the deck of all the deal's cards, in order

    @property
    def cards(self) -> list[Card]:
        return [DECK[place] for place in self.plays if place < len(DECK)]


class World(NamedTuple):
    """One guess at the hidden cards, with what each move led to there."""

    kept: Sequence[int]  # by seat, a bit for each card of the deck that it kept for the play
    best: DealOutcome
    other: DealOutcome

    @property
    def gain(self) -> float:
        return self.best.chance - self.other.chance

    def holder_of(self, place: int) -> int:
        return next(seat for seat, cards in enumerate(self.kept) if cards >> place & 1)


def worlds_after(
    view: View, best: Move, other: Move, size: int, exact: bool
) -> tuple[list[World], bool]:
    """Return the worlds, and whether champion would have played each just as the others did."""
    found = roll_out(view, [best, other], size, seed_of(view, "reason"), exact)
    columns = (each.tolist() for each in (found.chances, found.scores, found.pegged, found.plays))
    after_best, after_other = (map(DealOutcome, *of_move) for of_move in zip(*columns, strict=True))
    kept = (found.worlds["hands"] & ~found.worlds["thrown"]).tolist()
    return list(map(World, kept, after_best, after_other)), found.exact
