"""This module plays two moves out in the same worlds, until it can tell them apart."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from arena.analysis.judge import roll_out
from arena.stats import standard_error
from referee.cribbage import DECK, Card, Move, View


class Effort(NamedTuple):
    """An `Effort` says how long roll-outs may go on."""

    batches: tuple[int, ...]  # of worlds
    errors: float  # the standard errors by which a gap must be clear of a line, for them to stop
    tries: int  # to deal hidden cards that fit, for each world
    chance_worlds: int = 200  # for the chances of a win or a skunk


THOROUGH = Effort((200, 200, 400, 800, 1200), 2.5, 16, 600)
QUICK = Effort((200, 200), 1.5, 6)  # for a hint
BRIEF = Effort((80, 120), 1.0, 10)  # for pages that explain many moves


class DealOutcome(NamedTuple):
    """This says how the deal went after one move in one world."""

    chance: float  # of winning
    scores: Sequence[int]
    pegged: Sequence[int]  # by seat, in the whole play
    plays: Sequence[int]  # the places in the deck of all the deal's cards, in order

    @property
    def cards(self) -> list[Card]:
        return [DECK[place] for place in self.plays if place < len(DECK)]


class World(NamedTuple):
    """A `World` is one guess at the hidden cards, with what each move led to there."""

    dealt: Sequence[int]  # by seat, a bit for each card of the deck that it was dealt
    kept: Sequence[int]  # likewise, those that it kept for the play
    best: DealOutcome
    other: DealOutcome

    @property
    def gain(self) -> float:
        return self.best.chance - self.other.chance

    def holder_of(self, place: int) -> int:
        return next(seat for seat, cards in enumerate(self.kept) if cards >> place & 1)


class Evidence(NamedTuple):
    """This holds what roll-outs show of the gap between two moves."""

    worlds: list[World]
    gap: float
    error: float  # the gap's standard error


def _worlds(view: View, moves: Sequence[Move], size: int, seed: str, tries: int) -> list[World]:
    found = roll_out(view, moves, size, seed, tries)
    columns = (each.tolist() for each in (found.chances, found.scores, found.pegged, found.plays))
    best, other = (map(DealOutcome, *of_move) for of_move in zip(*columns, strict=True))
    kept = (found.worlds["hands"] & ~found.worlds["thrown"]).tolist()
    return list(map(World, found.worlds["hands"].tolist(), kept, best, other))


def _standard_error(worlds: Sequence[World], gap: float) -> float:
    """Return the error of the mean gain. Where few hands fit they repeat, and each counts once."""
    by_deal: dict[tuple[int, ...], float] = defaultdict(float)
    for world in worlds:
        by_deal[tuple(world.dealt)] += world.gain - gap
    return standard_error(by_deal.values()) / len(worlds)


def gather(view: View, best: Move, other: Move, line: float, effort: Effort) -> Evidence:
    """Play both moves out until their gap is clearly to one side of `line`, or effort runs out."""
    worlds: list[World] = []
    for batch, size in enumerate(effort.batches):
        worlds += _worlds(view, [best, other], size, str(batch), effort.tries)
        gap = fmean([world.gain for world in worlds])
        error = _standard_error(worlds, gap)
        if abs(gap - line) > effort.errors * error:
            break
    return Evidence(worlds, gap, error)
