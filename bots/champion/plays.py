"""A net's judgement of each card, with two players.

The reply and our answer to it are searched over the cards that the other seat is likely to hold,
and the net judges the rest.
"""

import math

from bots.champion.judgement import MoveChances
from bots.champion.model import BOARD, TARGET, Model, floats
from bots.champion.net import Features, Net, any_of, clip, nearest, sigmoid, softly_bent
from bots.champion.positions import Option, Position
from referee.cribbage.rules import KEPT, MAX_COUNT
from referee.fast import bits
from referee.fast.seat_view import SeatView

_SAMPLED = (1, 2, 3, 4, 6, 9)  # the numbers of points whose worth the net is told
_NEEDS = (1, 2, 3, 4, 5, 6, 8, 11)
_PASSED_UP = 0.3  # the odds on a rank that would have pegged more than a card that was played


class Plays:
    """Weighs cards. The net corrects each option's `bases`, in units of `scale`, to `estimates`.

    `scale` is about the chance that a point is worth, and `logits` are of each option's chance if
    the play stopped after it.
    """

    def __init__(self, model: Model) -> None:
        self.net = Net(model.pegging)
        self.at = Position(model)
        self._keep_odds = floats(model.keep_odds)
        self._hand_mean = floats(model.hand_mean)
        self._crib_excess = floats(model.crib_mean - model.any_crib_mean)
        self._boards = floats(model.before_crib_too)
        self._option = Option()
        self._row = Features()
        self._belief = [0.0] * 13  # how likely any one of their cards is to have each rank
        # By points pegged: our chance if the play stopped then, and the change if we or they do.
        self._up = [0.0] * 13
        self._gain = [0.0] * 13
        self._loss = [0.0] * 13
        self.bases = [0.0] * 4
        self.estimates = [0.0] * 4
        self.logits = [0.0] * 4
        self.wins = [False] * 4

    def weigh(self, view: SeatView, found: MoveChances) -> None:
        at = self.at
        option = self._option
        at.read_play(view)
        self._left = KEPT - at.played[1]
        self._their_show = at.likely_show(1 - at.role, 1)
        self._believe(at)
        self._value_points(at)
        self._describe_position(at, self._row)
        self.net.see(self._row)
        found.size = 0
        level = 0.0
        for slot in range(at.held):
            if not at.is_option(slot):
                continue
            each = found.size
            option.take(at, view, slot)
            risk = self._describe_option(at, option, self._row)
            self.net.score(self._row)
            self.bases[each] = (self._gain[option.points] - risk) * self.scale
            self.estimates[each] = self.bases[each] + self.net.outputs[0] * self.scale
            self.logits[each] = _logit(self._up[option.points])
            self.wins[each] = option.points >= at.needs[0]
            level += sigmoid(self.logits[each] + self.net.outputs[1]) - self.estimates[each]
            found.add(option.move, 1.0)
        # The net is taught the gaps between options far more finely than their level, so the gaps
        # are laid off from the mean level.
        for each in range(found.size):
            if not self.wins[each]:
                chance = softly_bent(self.estimates[each] + level / found.size)
                found.chances[each] = (
                    0.9999 * chance + 1e-6 * math.tanh(self.estimates[each]) + 1e-5
                )

    def _believe(self, at: Position) -> None:
        belief = self._belief
        ranks = at.turn_rank[1]
        is_passed_up = [False] * 13
        points = [0] * 14
        for turn in range(at.played[1]):
            at.list_points(at.turn_tail[1][turn], at.turn_count[1][turn], points)
            for rank in range(13):
                is_passed_up[rank] |= points[rank] > points[ranks[turn]]
        total = 1e-9
        for rank in range(13):
            odds = self._keep_odds[1 - at.role, ranks[0], ranks[1], ranks[2], rank]
            is_possible = self._left > 0 and bits.value(4 * rank) > at.floor[1]
            belief[rank] = odds * at.unseen[rank] * is_possible
            belief[rank] *= _PASSED_UP if is_passed_up[rank] else 1.0
            total += belief[rank]
        for rank in range(13):
            belief[rank] /= total

    def _value_points(self, at: Position) -> None:
        role = at.role
        crib = self._crib_excess[role, at.thrown[0], at.thrown[1], at.starter]
        their_excess = self._their_show - self._hand_mean[1 - role, at.starter]
        ours = min(nearest(TARGET - at.needs[0] + at.show + crib * role), BOARD - 13)
        theirs = min(nearest(TARGET - at.needs[1] + their_excess + crib * (1 - role)), BOARD - 13)
        down = [0.0] * 13
        weight = 1.0
        spread = whole = 0.0
        for points in range(13):
            up = self._boards[role, at.starter, ours + points, theirs]
            self._up[points] = up if points < at.needs[0] else 1.0
            if points < at.needs[1]:
                down[points] = self._boards[role, at.starter, ours, theirs + points]
            gap = self._up[points] - down[points]
            spread += weight * gap * gap
            whole += weight * 4 * points * points
            weight *= 0.7
        self.scale = math.sqrt(spread / whole) + 0.003
        per_scale = 1 / self.scale
        for points in range(13):
            self._gain[points] = (self._up[points] - self._up[0]) * per_scale
            self._loss[points] = (self._up[0] - down[points]) * per_scale

    def _describe_position(self, at: Position, row: Features) -> None:
        row.clear()
        row.put(2 * at.role - 1)
        row.put_one_hot(at.starter, 13)
        row.put_one_hot(at.pile[0], 13)
        row.put_one_hot(at.pile[1], 13)
        row.put_copies(at.turn_rank[1], 3)
        row.put_each(self._belief, 13, 5)
        row.put_one_hot(self._left, 5)
        row.put(at.said_go[1])
        for points in _SAMPLED:
            row.put(self._gain[points] / points)
        for points in _SAMPLED:
            row.put(self._loss[points] / points)
        row.put_at_most(at.needs[0], _NEEDS, 8)
        row.put_at_most(at.needs[1], _NEEDS, 8)
        row.put_at_most(at.needs[0] - at.show + 1, _NEEDS, 6)
        row.put(clip((at.needs[1] - self._their_show) / 8, -1, 2))
        row.put(_logit(self._up[0]) / 2)
        row.put(math.log(self.scale) + 4)

    def _describe_option(self, at: Position, option: Option, row: Features) -> float:
        """Write an option's features, and return the risk of the reply to it."""
        # Each of these is a sum over their replies, weighted by the belief.
        at_least = [0.0] * 14  # by the points of the reply
        answers = [0.0] * 2  # to a reply that pegs nothing, and to one that pegs
        at_risk = answer_wins = blocks = 0.0
        for rank in range(13):
            if option.follow[rank] < 0:
                break
            share = self._belief[rank]
            reply = min(option.follow[rank], 12)
            answer = option.best_answer(at, rank)
            count = option.count + bits.value(4 * rank)
            at_least[reply] += share
            at_risk += share * self._loss[reply]
            answers[reply > 0] += share * answer
            answer_wins += share * (answer >= at.needs[0] - option.points)
            blocks += share * (count < MAX_COUNT and at.count_points[count, option.rest[0]] < 0)
        quiet = at_least[0]
        for points in reversed(range(13)):
            at_least[points] += at_least[points + 1]

        left = self._left
        says_go = 1 - any_of(left, at_least[0])
        per_reply = any_of(left, at_least[2]) / (at_least[1] + 1e-6)
        risk = per_reply * at_risk
        option.describe(at, row)
        row.put(min(self._gain[option.points] / 2, 4.0))
        row.put(min(risk, 4.0))
        for each in range(1, 5):
            row.put(3 * any_of(left, at_least[_SAMPLED[each]]))
        row.put(3 * any_of(left, at_least[min(at.needs[1], 13)]))  # the reply pegs out
        row.put(says_go)
        row.put(says_go * (option.then >= 0))
        row.put(says_go * max(option.then, 0))
        row.put(per_reply * answers[1])
        row.put(answers[0] / (quiet + 1e-6) * (1 - says_go))
        row.put(3 * answer_wins)
        row.put(blocks)
        return risk


def _logit(chance: float) -> float:
    return math.log((chance + 0.01) / (1.01 - chance))
