"""Weigh each card for three or four, by its pegs, the next reply and a net."""

from bots.champion.judgement import MoveChances
from bots.champion.multiplayer.belief import Beliefs
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.stakes import Stakes, stated
from bots.champion.net import Features, Net, any_of, clip, nearest
from bots.champion.positions import Option, Position
from referee.cribbage.rules import KEPT, MAX_COUNT
from referee.fast import bits
from referee.fast.seat_view import SeatView

_AT_LEAST = (0, 2, 3, 4, 6)  # the points by which replies are told apart


class MultiplayerPlays:
    """Weighs cards. The net corrects each option's `bases`, in units of `scale`, to `estimates`."""

    def __init__(self, model: MultiplayerModel) -> None:
        self.net = Net(model.pegging)
        self.at = Position(model.exact)
        self.beliefs = Beliefs(model.odds, self.at)
        self._stakes = Stakes(model.from_show, self.at)
        self._slope, self._offset = model.honesty
        self._option = Option()
        self._row = Features()
        self._replies = [0.0] * 18  # the features of each other seat's reply
        self.bases = [0.0] * 4
        self.estimates = [0.0] * 4
        self.wins = [False] * 4

    def weigh(self, view: SeatView, found: MoveChances) -> None:
        at = self.at
        option = self._option
        at.read_play(view)
        usual = [0] * 3
        for seat in range(at.players):
            usual[_side_of(at, seat)] += KEPT - at.played[seat]
        for side in range(at.sides):
            usual[side] //= 2
        for seat in range(1, at.players):
            self.beliefs.infer(seat)
        self._stakes.find(at.show, usual, self._row)
        self.scale = self._stakes.scale
        self._describe_position(at, self._row)
        self.net.see(self._row)
        found.size = 0
        for slot in range(at.held):
            if not at.is_option(slot):
                continue
            each = found.size
            option.take(at, view, slot)
            swing = self._describe_option(at, option, self._row)
            self.net.score(self._row)
            self.bases[each] = self._stakes.chances[option.points] + self.scale * swing
            self.estimates[each] = self.bases[each] + self.scale * self.net.outputs[0]
            self.wins[each] = option.points >= at.needs[0]
            chance = stated(self.estimates[each], self._slope, self._offset)
            found.add(option.move, 1.0 if self.wins[each] else chance)

    def _describe_position(self, at: Position, row: Features) -> None:
        for depth in range(3):
            row.put_one_hot(at.pile[depth], 13)
        for rank in range(13):
            row.put(at.unseen[rank] - 3)
        for seat in range(1, at.players):
            row.put_copies(at.turn_rank[seat], KEPT)
        for seat in range(1, at.players):
            row.put_one_hot(KEPT - at.played[seat], 5)
        for seat in range(1, at.players):
            row.put(at.floor[seat] / 5)
        for seat in range(1, at.players):
            row.put_each(self.beliefs.shares[seat], 13, 5)
        # The table for two players serves to tell a strong hand from a weak one.
        for seat in range(1, at.players):
            row.put(at.likely_show(0, seat) / 4 - 2)
        for seat in range(1, at.players):
            row.put(clip((at.needs[_side_of(at, seat)] - at.likely_show(0, seat)) / 8, -1, 2))

    def _describe_option(self, at: Position, option: Option, row: Features) -> float:
        """Write an option's features, and return what the reply to it is expected to be worth."""
        self._unasked = 1.0  # the chance that every seat so far has said go
        swing = 0.0
        for seat in range(1, at.players):
            swing += self._ask(at, option, seat)
        unasked = self._unasked
        option.describe(at, row)
        row.put(min(self._stakes.gain[option.points] / 2, 4.0))
        row.put(clip(swing, -4, 4))
        row.put_each(self._replies, 6 * (at.players - 1), 1)
        row.put(unasked * (option.count < MAX_COUNT))
        row.put(unasked * (option.then >= 0))
        row.put(unasked * max(option.then, 0))
        row.put(max(option.then, -1) / 2)
        self._describe_the_card_after(at, option, row)
        return swing

    def _ask(self, at: Position, option: Option, seat: int) -> float:
        """Note the reply of a seat, if all before it say go, and return what it is worth to us."""
        belief = self.beliefs.shares[seat]
        holds = [0.0] * 5  # the chance of a card that pegs each of `_AT_LEAST`
        pegs = 0.0
        for rank in range(13):
            points = option.follow[rank]
            if points < 0:
                break
            holds[0] += belief[rank]
            if points:
                pegs += belief[rank] * points
                for kind in range(1, 5):
                    holds[kind] += belief[rank] * (points >= _AT_LEAST[kind])
        size = min(nearest(pegs / (holds[1] + 1e-9)), 12)
        for kind in range(5):
            holds[kind] = any_of(KEPT - at.played[seat], holds[kind]) if holds[kind] else 0.0
        side = _side_of(at, seat)
        unasked = self._unasked
        first = 6 * (seat - 1)
        for kind in range(1, 5):
            self._replies[first + kind - 1] = 3 * unasked * holds[kind]
        self._replies[first + 4] = unasked * holds[0]
        self._replies[first + 5] = 3 * unasked * holds[1] * (size >= at.needs[side])
        self._unasked *= 1 - holds[0]
        worth = -self._stakes.loss[side - 1][size] if side else self._stakes.gain[size]
        return unasked * holds[1] * worth

    def _describe_the_card_after(self, at: Position, option: Option, row: Features) -> None:
        """Put what the seat after the next one can peg on its reply, and what we could."""
        theirs = [0.0] * 2  # after replies that peg nothing, and after those that peg
        ours = [0.0] * 2
        later = self.beliefs.shares[2]
        for reply in range(13):
            if option.follow[reply] < 0:
                break
            share = self.beliefs.shares[1][reply]
            tail = at.next_tail[option.tail, reply]
            count = option.count + bits.value(4 * reply)
            pegs = 0.0
            for rank in range(bits.ranks_that_fit(count)):
                pegs += later[rank] * (at.tail_points[tail, rank] + at.count_points[count, rank])
            theirs[option.follow[reply] > 0] += share * pegs
            ours[option.follow[reply] > 0] += share * option.best_answer(at, reply)
        next_left = KEPT - at.played[1]
        later_left = KEPT - at.played[2]
        row.put(theirs[0] * later_left)
        row.put(theirs[1] * later_left * next_left)
        row.put(ours[0])
        row.put(ours[1] * next_left)


def _side_of(at: Position, seat: int) -> int:
    return seat if seat < at.sides else seat - at.sides
