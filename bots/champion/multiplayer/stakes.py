"""What a point is worth to each side, as one seat of three or four sees the board."""

import math

from bots.champion.model import floats
from bots.champion.multiplayer.race import Race
from bots.champion.net import Features, sigmoid, softly_bent
from bots.champion.positions import Position

_SAMPLED = (1, 2, 3, 4, 6, 9)  # the numbers of points whose worth the net is told
_NEEDS = (1, 2, 3, 4, 6, 8, 11, 15)


class Stakes:
    """Reads a race's tables for a position.

    By the points that a side pegs, `chances` has ours if it is our side. `gain` has the change in
    that, and `loss` the change if it is each rival, both in units of `scale`.
    """

    def __init__(self, race: Race, at: Position) -> None:
        self._at = at
        self._finishing = floats(race.finishing)
        self._lasting = floats(race.lasting)
        self._all_lasting = [0.0] * 28
        self.chances = [0.0] * 13
        self.gain = [0.0] * 13
        self.loss = [[0.0] * 13 for _ in range(2)]

    def against(self, first: int, second: int) -> None:
        """Take what the rivals need. A second one counts only where there is one."""
        place = self._at.place
        for step in range(28):
            self._all_lasting[step] = self._lasting[place, 0, max(first, 0), step]
        for step in range(28 if self._at.sides == 3 else 0):
            self._all_lasting[step] *= self._lasting[place, 1, max(second, 0), step]

    def chance(self, show: int, need: int) -> float:
        """Return our chance against those rivals, with our own show to come."""
        if need <= 0:
            return 1.0
        return _dot(self._finishing, self._at.place, show, need, self._all_lasting)

    def find(self, show: int, usual: list[int], row: Features) -> None:
        """Find the stakes, and begin a position's features. Each side will peg `usual` anyway."""
        at = self._at
        nearer = [0] * 3
        for side in range(at.sides):
            nearer[side] = max(at.needs[side] - usual[side], 1)
        self.against(nearer[1], nearer[2])
        for points in range(13):  # only points that are really pegged can end the game
            need = 0 if at.needs[0] <= points else max(nearer[0] - points, 1)
            self.chances[points] = self.chance(show, need)
            self.gain[points] = self.chances[points] - self.chances[0]
        for rival in range(at.sides - 1):
            self._find_loss(rival, show, nearer)

        spread = [0.0] * 18  # a point's worth to each side, by how many it pegs
        squares = 0.0
        for side in range(at.sides):
            for each in range(6):
                points = _SAMPLED[each]
                worth = (self.loss[side - 1][points] if side else self.gain[points]) / points
                spread[6 * side + each] = worth
                squares += worth * worth
        self.scale = math.sqrt(squares / (6 * at.sides)) + 0.003
        per_scale = 1 / self.scale
        for points in range(13):
            self.gain[points] *= per_scale
            for rival in range(at.sides - 1):
                self.loss[rival][points] *= per_scale

        row.clear()
        row.put_one_hot(at.place, 4)
        row.put_each(spread, 6 * at.sides, per_scale)
        for side in range(at.sides):
            row.put_at_most(at.needs[side], _NEEDS, 8)
        row.put_at_most(at.needs[0] - show + 1, _NEEDS, 6)
        row.put(2 * self.chances[0] - 1)
        row.put(math.log(self.scale) + 4)

    def _find_loss(self, rival: int, show: int, needs: list[int]) -> None:
        place = self._at.place
        rest = [0.0] * 28  # our chance of winning at each step, but for this rival
        for step in range(28):
            rest[step] = self._finishing[place, show, needs[0], step]
        for step in range(28 if self._at.sides == 3 else 0):
            rest[step] *= self._lasting[place, 1 - rival, needs[2 - rival], step]
        for points in range(13):
            need = max(needs[1 + rival] - points, 0)
            self.loss[rival][points] = self.chances[0] - _dot(
                self._lasting, place, rival, need, rest
            )


def _dot(
    table: "memoryview[float]", place: int, kind: int, need: int, weights: list[float]
) -> float:
    """Return the weighted sum of a table's steps. Four sums at a time fill a register."""
    sums = [0.0] * 4
    for first in range(0, 28, 4):
        for lane in range(4):
            sums[lane] += weights[first + lane] * table[place, kind, need, first + lane]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


def stated(estimate: float, slope: float, offset: float) -> float:
    """Return the chance to state for an estimate, which may pass 1, by Platt scaling.

    Sides share a starter and a pile, so the race overstates their luck.
    """
    estimate = min(estimate, 2.0)
    inside = 0.9999 * softly_bent(estimate) + 1e-5 * (2 + math.tanh(estimate - 0.5))
    return sigmoid(slope * math.log(inside / (1 - inside)) + offset)
