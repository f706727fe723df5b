"""This module searches the rest of the play by expectimax, against a belief about the other hand.

A node has every hand that the other seat may hold there, each with a weight. Its cards split the
hands into groups, and we choose one card for a whole group, so no choice rests on a hidden card.
"""

from collections import defaultdict
from functools import cache

import numpy as np
from msgspec import Struct

from bots.champion.model import COUNT_POINTS, SHOWS, TARGET, VALUES, Model, after_show
from bots.champion.net import Array
from bots.champion.positions import RANK_OF, own_and_other_score
from bots.champion.search.belief import Holding, believe
from bots.champion.search.habits import Habits
from bots.champion.search.hands import Ranks, without
from bots.kit import pegging_points, show_points
from referee.cribbage import KEPT, MAX_COUNT, Move, View

_EQUAL = 2e-14  # chances that are closer than this differ only by rounding
_VALUES = VALUES.tolist()


class _Node(Struct, frozen=True, gc=False):
    """This holds what both seats can see of a position, and our own hand."""

    hand: Ranks
    tail: int
    count: int
    ours: int  # score
    theirs: int

    def fits(self, cards: Ranks) -> bool:
        """Return whether any of these ranks, which are in order, may be played."""
        return bool(cards) and self.count + _VALUES[cards[0]] <= MAX_COUNT


@cache
def chances_after_show(model: Model) -> Array:
    """Return a seat's chance once the deal is over, indexed [role, own score, other score].

    A point is always a gain here, however flat or noisy the model's own table is.
    """
    pone = np.minimum.accumulate(np.maximum.accumulate(after_show(model.wins), 0), 1).astype(float)
    lead = np.subtract.outer(np.arange(TARGET), np.arange(len(pone)))
    pone[:TARGET] += 1e-6 * (0.58 + lead / 310 - pone[:TARGET])
    return np.stack([pone, 1 - pone.T])


class _Search:
    """This searches one view.

    Each method returns the sum of weight times chance over `holdings`.
    """

    def __init__(self, habits: Habits, view: View) -> None:
        assert view.starter
        self._habits = habits
        self._model = habits.model
        self._role = int(view.own_crib)
        self._show = show_points(view.kept, view.starter)
        self._crib_nobs = "J" + view.starter[1] in view.thrown
        ranks = [RANK_OF[card] for card in (*view.thrown, view.starter)]
        crib = self._model.cribs[(self._role, *ranks)].astype(float)
        self._crib = crib / crib.sum()
        self._after_their_show = cache(self._chance_over_cribs)

    def we_play(self, node: _Node, rank: int, holdings: list[Holding]) -> float:
        points, tail, count = self._lay(node, rank)
        node = _Node(without(node.hand, rank), tail, count, node.ours + points, node.theirs)
        if node.ours >= TARGET:
            return self._at_the_end(node, holdings)
        return self._their_turn(node, holdings, we_played=True)

    def _lay(self, node: _Node, rank: int) -> tuple[int, int, int]:
        """Return the points that a rank pegs, and the tail and the count that it leaves."""
        points = self._model.tail_points.item(node.tail, rank) + COUNT_POINTS.item(node.count, rank)
        return points, self._model.next_tail.item(node.tail, rank), node.count + _VALUES[rank]

    def _our_turn(self, node: _Node, holdings: list[Holding]) -> float:
        if not node.fits(node.hand):
            return self._their_turn(node, holdings, we_played=False)
        if len(node.hand) == 1:
            return self.we_play(node, node.hand[0], holdings)
        ranks = (rank for rank in set(node.hand) if node.fits((rank,)))
        return max(self.we_play(node, rank, holdings) for rank in ranks)

    def _their_turn(self, node: _Node, holdings: list[Holding], we_played: bool) -> float:
        """Search the other seat's turn. `we_played` says whose card is on top of the pile."""
        if not holdings[0].ranks:
            return self._they_cannot(node, holdings, we_played)
        stuck = []
        by_reply = defaultdict(list)
        pile = node.tail, node.count, not (we_played and node.hand)
        for holding in holdings:
            if not node.fits(holding.ranks):
                stuck.append(holding)
            elif len(holding.ranks) == 1:
                by_reply[holding.ranks[0]].append(Holding((), holding.weight, holding.shows))
            else:
                replies = self._habits.likely_replies(1 - self._role, holding.ranks, *pile)
                for rank, rest, share in replies:
                    by_reply[rank].append(Holding(rest, holding.weight * share, holding.shows))
        total = self._they_cannot(node, stuck, we_played) if stuck else 0.0
        for rank, group in by_reply.items():
            points, tail, count = self._lay(node, rank)
            if node.theirs + points < TARGET:
                after = _Node(node.hand, tail, count, node.ours, node.theirs + points)
                total += self._our_turn(after, group)
        return total

    def _they_cannot(self, node: _Node, holdings: list[Holding], we_played: bool) -> float:
        """Search on after their go.

        We play if we can, and otherwise the go is pegged and they lead.
        """
        if node.fits(node.hand):
            return self._our_turn(node, holdings)
        go = node.count < MAX_COUNT
        ours = node.ours + (go and we_played)
        theirs = node.theirs + (go and not we_played)
        node = _Node(node.hand, 0, 0, ours, theirs)
        if max(ours, theirs) >= TARGET or not (node.hand or holdings[0].ranks):
            return self._at_the_end(node, holdings)
        if we_played:
            return self._their_turn(node, holdings, we_played=True)
        return self._our_turn(node, holdings)

    def _at_the_end(self, node: _Node, holdings: list[Holding]) -> float:
        if node.theirs >= TARGET:
            return 0.0
        if node.ours >= TARGET:
            return sum(holding.weight for holding in holdings)
        total = 0.0
        for holding in holdings:
            for points, share in holding.shows:
                chance = self._after_their_show(node.ours, node.theirs + points)
                total += holding.weight * share * chance
        return total

    def _chance_over_cribs(self, ours: int, theirs: int) -> float:
        """Return our chance over every crib.

        `theirs` has their show in it, and `ours` has not ours.
        """
        ours += self._show
        if ours >= TARGET and (theirs < TARGET or not self._role):  # pone counts first
            return 1.0
        if theirs >= TARGET:
            return 0.0
        table = chances_after_show(self._model)[self._role]
        by_crib = table[ours:, theirs] if self._role else table[ours, theirs:]
        return float((self._crib * by_crib[self._crib_nobs :][:SHOWS]).sum())


def can_search(view: View) -> bool:
    """Return whether a seat has played a card.

    Before that there is little to infer, and much to search.
    """
    return view.starter is not None and len(view.hand) < KEPT


def weigh_by_search(habits: Habits, view: View) -> dict[Move, float]:
    """Return the winning chance after each legal card.

    Of equal cards, the one that pegs most is first.
    """
    tail = 0
    for card in view.pile:
        tail = habits.model.next_tail.item(tail, RANK_OF[card])
    hand = tuple(RANK_OF[card] for card in view.hand)
    node = _Node(hand, tail, view.count, *own_and_other_score(view))
    search = _Search(habits, view)
    holdings = believe(habits, view)
    total = sum(holding.weight for holding in holdings)
    chances: dict[int, float] = {}
    for rank in dict.fromkeys(RANK_OF[card] for card in view.legal):
        chance = search.we_play(node, rank, holdings) / total
        equal = (other for other in chances.values() if abs(other - chance) < _EQUAL)
        chances[rank] = next(equal, chance)
    cards = sorted(view.legal, key=lambda card: -pegging_points(view.pile, card))
    return {(card,): round(chances[RANK_OF[card]], 13) for card in cards}
