"""Judge a decision: what it gives away against champion's move, in winning chance and in pegs.

Every command and page takes its figures from here. They depend only on the seat's view, the move,
and whether the opponent is known to be champion.
"""

from functools import lru_cache
from math import sqrt
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from arena.analysis.champion import evaluate, roll_out
from arena.analysis.habits import Habit, habit_of
from bots.kit import parse_request
from referee.cribbage.cards import Move
from referee.cribbage.view import Phase, View
from referee.formats.protocol import request_line

COSTLY = 0.015  # the coach stops a player for a move that gives away this much
BLUNDER = 0.03
_COSTLY_SKUNK = 0.05
# Champion's own error in the gap between two close moves, from `tests/benchmarks/coach.py`.
_OWN_ERROR = {Phase.THROW: 0.002, Phase.PLAY: 0.006}
_SPREAD = {6: 1.0, 5: 1.0, 4: 0.7, 3: 0.5, 2: 0.3}  # of a gap between worlds, by the cards in hand
_WORLDS = 200  # for each unit of spread
_FOR_A_RATING = 3  # times as many against champion, where games may be few and dear
_FEWEST_WORLDS = 6
_MORE_WORLDS = 40, 120  # while there is doubt


class Judgement(Struct, frozen=True, array_like=True, gc=False):
    """A judged decision. Until it `is_rolled_out`, it has only champion's quick figures."""

    request: str
    target: int  # which the request does not say
    move: Move
    best: Move  # champion's
    against_champion: bool  # whether the hidden hand is taken to be played just as champion would
    best_chance: float
    cost: float  # in winning chance; negative if the move is clearly better than champion's
    pegs: float = 0  # of the lead at the end of the deal
    is_rolled_out: bool = False
    is_cleared: bool = False  # whether champion took it for a mistake, and roll-outs do not
    # What the decision adds to totals. These are noisier than `cost` and `pegs`, and have no bias.
    counted_cost: float = 0
    counted_pegs: float = 0
    is_forfeit: bool = False  # then `move` is the worst legal one, which stands in for none
    comment: str = ""  # the bot's own
    skunk_cost: float = 0  # in the chance of a skunk either way, if that is all that it costs
    why: str = ""

    @property
    def view(self) -> View:
        return _view_of(self.request, self.target)

    @property
    def chance(self) -> float:
        """Return the winning chance after the move."""
        return min(max(self.best_chance - self.cost, 0.0), 1.0)

    @property
    def habit(self) -> Habit:
        return habit_of(self.view, self.move, self.best)

    @property
    def departs(self) -> bool:
        """Return whether the move is other than champion's. In the play, suits do not matter."""
        if self.move == self.best:
            return False
        return self.view.phase is Phase.THROW or self.move[0][0] != self.best[0][0]

    @property
    def is_suspect(self) -> bool:
        return not self.is_forfeit and self.cost >= as_good_within(self.view)

    @property
    def is_mistake(self) -> bool:
        return (self.is_rolled_out and self.is_suspect) or self.skunk_cost > 0

    @property
    def is_costly(self) -> bool:
        return self.is_mistake and (self.cost >= COSTLY or self.skunk_cost >= _COSTLY_SKUNK)


class Sample(NamedTuple):
    """One figure in each of some worlds. Where few hands fit they repeat, and each counts once."""

    values: list[float]
    distinct: int

    @property
    def mean(self) -> float:
        return fmean(self.values)

    @property
    def error(self) -> float:
        mean = self.mean
        variance = fmean([(value - mean) ** 2 for value in self.values])
        return sqrt(variance / max(self.distinct - 1, 1))

    def corrected(self, figure: float) -> float:
        """Return champion's figure, moved towards the mean as far as the worlds rule it out."""
        leeway = 2 * self.error
        gap = self.mean - figure
        return figure if abs(gap) <= leeway else self.mean - leeway**2 / gap


@lru_cache(maxsize=256)
def _view_of(request: str, target: int) -> View:
    return parse_request(request, target).view


def as_good_within(view: View) -> float:
    """Return the winning chance that a move may give away, and still be as good as the best."""
    return _OWN_ERROR[view.phase]


def glance(
    view: View, move: Move, against_champion: bool = False, request: str | None = None
) -> Judgement:
    """Judge a move by champion's quick figures. An empty move is a forfeit."""
    (chances,) = evaluate([view])
    moves = list(chances)
    best = moves[0]
    made = move or moves[-1]
    cost = chances[best] - chances[made]
    return Judgement(
        request=request or request_line(view, "0", 0),
        target=view.rules.target,
        move=made,
        best=best,
        against_champion=against_champion,
        best_chance=chances[best],
        cost=cost,
        counted_cost=cost,
        is_forfeit=not move,
    )


def seed_of(view: View, purpose: object) -> int:
    """Return a seed that is the same for a position in any seat, deal or game."""
    scores = view.scores[view.seat :] + view.scores[: view.seat]
    played = [card for _, card in view.played]
    return crc32(repr((purpose, scores, view.hand, view.starter, played)).encode())


def _worlds_for(judgement: Judgement) -> int:
    """Choose how many worlds to begin with, in proportion to the likely spread of the gap."""
    view = judgement.view
    chance = judgement.best_chance
    needs = view.rules.target - max(view.scores)
    point = sqrt(max(4 * chance * (1 - chance), 0) / (needs + 5))  # goes with the worth of one
    spread = _SPREAD[len(view.hand)] * point + judgement.cost
    worlds = _WORLDS * spread * (_FOR_A_RATING if judgement.against_champion else 1)
    return max(round(worlds), _FEWEST_WORLDS)


def _play_out(judgement: Judgement, worlds: int, batch: int) -> tuple[Sample, list[float]]:
    """Return what champion's move gains in each world: in winning chance, and in the lead."""
    view = judgement.view
    moves = judgement.best, judgement.move
    found = roll_out(view, moves, worlds, seed_of(view, batch), judgement.against_champion)
    sides = view.rules.sides
    own = view.rules.side_of(view.seat)
    weights = [1 if side == own else -1 / (sides - 1) for side in range(sides)]
    pegs = (found.scores[0] - found.scores[1])[:, :sides] @ weights
    gains = found.chances[0] - found.chances[1]
    return Sample(gains.tolist(), found.distinct), pegs.tolist()


def _is_unconfirmed(quick: Judgement, gains: Sample) -> bool:
    """Return whether champion calls a card costly, and the worlds do not yet show a mistake."""
    if quick.view.phase is not Phase.PLAY or quick.cost < COSTLY:
        return False
    return gains.mean - 2 * gains.error < as_good_within(quick.view)


def _is_in_doubt(quick: Judgement, gains: Sample) -> bool:
    is_ruled_out = abs(gains.mean - quick.cost) > 2 * gains.error + COSTLY
    return is_ruled_out or _is_unconfirmed(quick, gains)


def rolled_out(quick: Judgement) -> Judgement:
    """Play a move and champion's out in the same worlds, and in more while there is doubt.

    Only the first worlds count for totals, since to stop on a result would bias their mean.
    """
    if quick.is_rolled_out or not quick.departs:
        return quick
    gains, pegs = _play_out(quick, _worlds_for(quick), 0)
    counted = replace(quick, counted_cost=gains.mean, counted_pegs=fmean(pegs))
    for batch, worlds in enumerate(_MORE_WORLDS, 1):
        if not _is_in_doubt(quick, gains):
            break
        more, more_pegs = _play_out(quick, worlds, batch)
        gains = Sample(gains.values + more.values, gains.distinct + more.distinct)
        pegs += more_pegs
    cost = gains.corrected(quick.cost) if _is_in_doubt(quick, gains) else quick.cost
    if _is_unconfirmed(quick, gains):
        cost = min(cost, max(gains.mean, 0))
    found = replace(counted, cost=cost, pegs=fmean(pegs), is_rolled_out=True)
    return replace(found, is_cleared=quick.is_suspect and not found.is_suspect)


def sampled(quick: Judgement, share: float) -> Judgement:
    """Roll out only a `share` of decisions, and more of the costly ones, with no bias in totals."""
    odds = min(share * (1 + quick.cost / COSTLY), 1)
    if seed_of(quick.view, "sample") >= odds * 2**32:
        return quick
    found = rolled_out(quick)
    correction = (found.counted_cost - quick.cost) / odds
    return replace(
        found, counted_cost=quick.cost + correction, counted_pegs=found.counted_pegs / odds
    )
