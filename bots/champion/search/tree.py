"""Search the rest of the play by expectimax, against a belief about the other hand.

A node has every hand that the other seat may hold there, each with a weight. Its cards split the
hands into groups, and we choose one card for a whole group, so no choice rests on a hidden card.
"""

import math
from collections.abc import Mapping

import numpy as np

from bots.champion.judgement import MoveChances
from bots.champion.model import (
    COUNT_POINTS,
    JACK,
    NONE,
    SHOWS,
    TARGET,
    VALUES,
    Array,
    Model,
    floats,
    ints,
)
from bots.champion.positions import Position
from bots.champion.search.belief import Belief
from bots.champion.search.habits import Habits
from bots.champion.search.hands import RANKS_OF, WITH_RANK, WITHOUT
from referee.cribbage.rules import MAX_COUNT
from referee.fast import bits
from referee.fast.seat_view import SeatView

_VALUES: list[int] = VALUES.tolist()
_LAST_POINTS = COUNT_POINTS + (np.arange(len(COUNT_POINTS))[:, None] + VALUES < MAX_COUNT)
_PARTS = 1e13  # chances are rounded to one in so many, so that equal ones are seen to be
_REMEMBERED = 1 << 14  # searches
# The belief's holdings come first. After them, holdings of each size that a reply leaves have a
# group for each rank of the reply.
_GROUP_SIZES = (2, 14, 92)
_FIRST_GROUPS = (455, 455 + 13 * 2, 455 + 13 * 16)


class Search:
    """Weighs cards once both seats have played one. Roll-outs `remember` what they have searched.

    Each method of the tree is given our hand, the pile's tail and count, the scores of `us` and
    `them`, and the holdings from `lo` up to `hi`. It returns the sum of their weights times our
    winning chances.
    """

    def __init__(self, model: Model, habits: Mapping[str, Array], remember: bool) -> None:
        self._at = Position(model)
        self._habits = Habits(model, habits, self._at)
        self.belief = Belief(habits, self._at, self._habits)
        self._next_tail = self._at.next_tail
        self._tail_points = self._at.tail_points
        self._count_points = self._at.count_points
        self._last_points = ints(_LAST_POINTS)  # with the go that a last card may peg
        self._ranks = ints(RANKS_OF)
        self._without = ints(WITHOUT)
        self._with_rank = ints(WITH_RANK)
        self._cribs = floats(model.wide_cribs)
        self._after_show = floats(model.rising_after_show, float)
        self._known: dict[tuple[int, int], list[float]] | None = {} if remember else None
        self._by_slot = [0.0] * 4
        self._crib = [0.0] * 25
        # A holding's cards, its weight, and its place in the belief.
        self._hands = [0] * 1859
        self._weights = [0.0] * 1859
        self._roots = [0] * 1859
        # Our chance by our score before the show, and by theirs after it, as far as it is filled.
        self._chances = [[0.0] * 184 for _ in range(122)]
        self._filled = [0] * 122
        # After each reply: how many ranks fit, and the tail, the count and both scores that their
        # last card then meets, if it does not fit and if it does.
        self._fitting = [0] * 13
        self._last_piles = [[[0] * 4 for _ in range(2)] for _ in range(13)]

    def weigh(self, view: SeatView, found: MoveChances) -> None:
        """Weigh each rank. Of equal ones, that which pegs most comes first."""
        at = self._at
        at.read_play(view)
        self.belief.read_suits(view)
        self._crib_nobs = view.thrown & bits.of_rank(JACK) & bits.of_suit(view.starter) != 0
        hand = 0
        for slot in range(at.held):
            hand = self._with_rank[hand, at.hand[slot]]
        if self._known is None:
            self._search(at, hand)
        else:
            self._recall(at, view, hand, self._known)
        points = [-1] * 4
        most = 0
        for slot in range(at.held):
            if at.is_option(slot):
                points[slot] = at.points(at.tail, at.count, at.hand[slot])
                most = max(most, points[slot])
        found.size = 0
        for wanted in reversed(range(most + 1)):
            for slot in range(at.held):
                if points[slot] == wanted:
                    card = bits.lowest(view.hand & bits.of_rank(at.hand[slot]))
                    found.add(bits.only(card), self._by_slot[slot])

    def _recall(
        self, at: Position, view: SeatView, hand: int, known: dict[tuple[int, int], list[float]]
    ) -> None:
        """Reuse an earlier search that differs only in suits that do not matter, or else search."""
        belief = self.belief
        history = 1
        for event in range(view.events):
            what = view.history[event] % 64
            if what != bits.RESET:
                history = 32 * history + 2 * (what // 4) + (view.history[event] // 64 == view.seat)
        rest = (hand * 16 + at.thrown[0]) * 16 + at.thrown[1]
        rest = ((rest * 16 + at.starter) * 32 + at.show) * 2 + self._crib_nobs
        rest = ((rest * 128 + at.needs[0]) * 128 + at.needs[1]) * 8192 + belief.suited
        rest = ((rest * 8 + belief.flush_points) * 2 + belief.has_nobs) * 2 + belief.may_have_nobs
        key = history, rest
        by_slot = known.get(key)
        if by_slot is None:
            if len(known) == _REMEMBERED:
                known.clear()
            self._search(at, hand)
            by_slot = known[key] = list(self._by_slot)
        self._by_slot = by_slot[:]

    def _search(self, at: Position, hand: int) -> None:
        belief = self.belief
        belief.infer()
        if not belief.size:
            raise ValueError("the other seat can hold no hand that fits its goes")
        total = 0.0
        for each in range(belief.size):
            self._hands[each] = belief.hands[each]
            self._weights[each] = belief.weights[each]
            self._roots[each] = each
            total += belief.weights[each]
        self._begin_endings(at)
        us = TARGET - at.needs[0]
        them = TARGET - at.needs[1]
        for slot in range(at.held):
            if at.is_option(slot):
                chance = self._we_play(slot, hand, at.tail, at.count, us, them, 0, belief.size)
                self._by_slot[slot] = math.floor(chance / total * _PARTS + 0.5) / _PARTS

    def _fits(self, count: int, hand: int) -> bool:
        return count + _VALUES[self._ranks[hand, 0]] <= MAX_COUNT

    def _points(self, tail: int, count: int, rank: int) -> int:
        return self._tail_points[tail, rank] + self._count_points[count, rank]

    def _we_play(
        self, slot: int, hand: int, tail: int, count: int, us: int, them: int, lo: int, hi: int
    ) -> float:
        rank = self._ranks[hand, slot]
        us += self._points(tail, count, rank)
        if us >= TARGET:
            return self._at_the_end(us, them, lo, hi)
        hand = self._without[hand, slot]
        tail = self._next_tail[tail, rank]
        return self._their_turn(True, hand, tail, count + _VALUES[rank], us, them, lo, hi)

    def _our_turn(
        self, hand: int, tail: int, count: int, us: int, them: int, lo: int, hi: int
    ) -> float:
        if not self._fits(count, hand):
            return self._their_turn(False, hand, tail, count, us, them, lo, hi)
        best = self._we_play(0, hand, tail, count, us, them, lo, hi)
        for slot in range(1, 4):
            rank = self._ranks[hand, slot]
            if count + _VALUES[rank] > MAX_COUNT:
                break
            if rank != self._ranks[hand, slot - 1]:
                best = max(best, self._we_play(slot, hand, tail, count, us, them, lo, hi))
        return best

    def _their_turn(
        self, after_us: bool, hand: int, tail: int, count: int, us: int, them: int, lo: int, hi: int
    ) -> float:
        """Search the other seat's turn. `after_us` says that our card is on top of the pile."""
        stuck = hi  # holdings are in order of their lowest card, so those that cannot play end
        while stuck > lo and not self._fits(count, self._hands[stuck - 1]):
            stuck -= 1
        total = 0.0
        if stuck < hi:
            total = self._they_cannot(after_us, hand, tail, count, us, them, stuck, hi)
        if stuck == lo:
            return total
        held = self._hands[lo]
        left = 1 + (self._ranks[held, 1] != NONE) + (self._ranks[held, 2] != NONE)
        if left > 1:
            self._habits.face(left, tail, count, not (after_us and hand != 0))
        if left == 2 and self._ranks[hand, 1] == NONE:
            return total + self._their_last_two(hand, tail, count, us, them, lo, stuck)
        return total + self._they_play(left, hand, tail, count, us, them, lo, stuck)

    def _they_cannot(
        self, after_us: bool, hand: int, tail: int, count: int, us: int, them: int, lo: int, hi: int
    ) -> float:
        """Search on after their go. We play if we can, and otherwise the go is pegged."""
        if self._fits(count, hand):
            return self._our_turn(hand, tail, count, us, them, lo, hi)
        us += count < MAX_COUNT and after_us
        them += count < MAX_COUNT and not after_us
        if max(us, them) >= TARGET or hand == self._hands[lo] == 0:
            return self._at_the_end(us, them, lo, hi)
        if after_us:
            return self._their_turn(True, hand, 0, 0, us, them, lo, hi)
        return self._our_turn(hand, 0, 0, us, them, lo, hi)

    def _they_play(
        self, left: int, hand: int, tail: int, count: int, us: int, them: int, lo: int, hi: int
    ) -> float:
        """Split holdings of so many cards by their replies, and search on after each reply."""
        sizes = [0] * 13
        shares = self._habits.shares
        shares[0] = 1.0
        for each in range(lo, hi):
            held = self._hands[each]
            if left > 1:
                self._habits.find_likely_replies(held)
            for slot in range(left):
                rank = self._ranks[held, slot]
                place = _FIRST_GROUPS[left - 1] + rank * _GROUP_SIZES[left - 1] + sizes[rank]
                self._hands[place] = self._without[held, slot]
                self._weights[place] = self._weights[each] * shares[slot]
                self._roots[place] = self._roots[each]
                sizes[rank] += shares[slot] > 0
        total = 0.0
        for rank in range(13):
            if not sizes[rank]:
                continue
            after = them + self._points(tail, count, rank)
            if after < TARGET:
                group = _FIRST_GROUPS[left - 1] + rank * _GROUP_SIZES[left - 1]
                on_top = self._next_tail[tail, rank]
                higher = count + _VALUES[rank]
                total += self._our_turn(hand, on_top, higher, us, after, group, group + sizes[rank])
        return total

    # Most nodes are those in which they hold two cards and we at most one. From there the play has
    # no choice but theirs, so it is worked out in one step.

    def _their_last_two(
        self, hand: int, tail: int, count: int, us: int, them: int, lo: int, hi: int
    ) -> float:
        fitting = bits.ranks_that_fit(count)
        for rank in range(self._ranks[self._hands[lo], 0], fitting):
            after = them + self._points(tail, count, rank)
            on_top = self._next_tail[tail, rank]
            self._find_ending(rank, self._ranks[hand, 0], on_top, count + _VALUES[rank], us, after)
        shares = self._habits.shares
        total = 0.0
        for each in range(lo, hi):
            held = self._hands[each]
            low = self._ranks[held, 0]
            high = self._ranks[held, 1]
            chance = self._after_last_card(low, high, self._roots[each])
            if high < fitting and high != low:
                self._habits.find_likely_replies(held)
                other_way = self._after_last_card(high, low, self._roots[each])
                chance = shares[0] * chance + shares[1] * other_way
            total += self._weights[each] * chance
        return total

    def _find_ending(
        self, reply: int, last: int, tail: int, count: int, us: int, them: int
    ) -> None:
        """Note the pile that their last card comes on after a reply. Ours is `last`, or NONE."""
        if count + _VALUES[last] > MAX_COUNT:
            holds = last != NONE
            lead = self._next_tail[0, last]
            go = count < MAX_COUNT
            self._last_piles[reply][0] = [lead, holds * _VALUES[last], us, them + go]
            self._last_piles[reply][1] = [tail, count, us + holds, them]
            self._fitting[reply] = bits.ranks_that_fit(count)
            return
        us += self._points(tail, count, last)
        count += _VALUES[last]
        go = count < MAX_COUNT
        # If we peg out and they have not, their last card must not seem to beat us to it.
        we_are_first = us + go >= TARGET and them < TARGET
        self._last_piles[reply][0] = [0, 0, us + go, them - we_are_first]
        self._last_piles[reply][1] = [self._next_tail[tail, last], count, us, them]
        self._fitting[reply] = 0 if us >= TARGET else bits.ranks_that_fit(count)

    def _after_last_card(self, reply: int, last: int, root: int) -> float:
        pile = self._last_piles[reply][last < self._fitting[reply]]
        pegs = self._tail_points[pile[0], last] + self._last_points[pile[1], last]
        return self._after_play(min(pile[2], TARGET), pile[3] + pegs, root)

    # The end of the deal

    def _at_the_end(self, us: int, them: int, lo: int, hi: int) -> float:
        us = min(us, TARGET)
        total = 0.0
        for each in range(lo, hi):
            total += self._weights[each] * self._after_play(us, them, self._roots[each])
        return total

    def _after_play(self, us: int, them: int, root: int) -> float:
        """Return our chance against one holding. If both have pegged out, they were first."""
        if them >= TARGET:
            return 0.0
        plain = them + self.belief.shows[root]
        flush = plain + self.belief.flush_points
        if flush + 1 >= self._filled[us]:
            self._fill(us, flush + 1)
        shares = self.belief.suit_shares[root]
        chances = self._chances[us]
        without_flush = shares[0] * chances[plain] + shares[1] * chances[plain + 1]
        return without_flush + (shares[2] * chances[flush] + shares[3] * chances[flush + 1])

    def _begin_endings(self, at: Position) -> None:
        whole = 0.0
        for points in range(SHOWS):
            self._crib[points] = self._cribs[
                at.role, at.thrown[0], at.thrown[1], at.starter, points
            ]
            whole += self._crib[points]
        for points in range(SHOWS):
            self._crib[points] /= whole
        for us in range(TARGET - at.needs[0], TARGET + 1):
            self._filled[us] = TARGET - at.needs[1]

    def _fill(self, us: int, last: int) -> None:
        """Fill in our chance over every crib, for their scores up to `last`."""
        role = self._at.role
        shown = us + self._at.show
        wins_first = us == TARGET or (shown >= TARGET and not role)  # pone counts first
        while self._filled[us] <= last:
            first = self._filled[us]
            sums = [0.0] * 8
            for points in range(SHOWS if max(shown, first) < TARGET else 0):
                share = self._crib[points]
                crib = points + self._crib_nobs
                row = shown + crib * role
                column = first + crib * (1 - role)
                for lane in range(8):
                    sums[lane] += share * self._after_show[role, row, column + lane]
            for lane in range(8):
                if first + lane >= TARGET:
                    sums[lane] = wins_first
                elif shown >= TARGET:
                    sums[lane] = 1.0
                self._chances[us][first + lane] = sums[lane]
            self._filled[us] = first + 8
