"""The hands that the other seat may hold, how likely each is, and what each would show."""

from collections.abc import Mapping

import numpy as np

from bots.champion.model import JACK, Array, floats, ints
from bots.champion.positions import Position
from bots.champion.search.habits import Habits
from bots.champion.search.hands import FIRST_OF_SIZE, RANKS_OF, WITH_RANK
from referee.cribbage.rules import KEPT
from referee.fast import bits
from referee.fast.seat_view import SeatView

# By the number of cards held: a hand with less than this share of the mean weight is dropped.
_UNLIKELY = (0.0, 0.0, 0.14, 0.7)
_FIRST_OF_SIZE = FIRST_OF_SIZE  # as an array of C, which an import cannot fill
_ONE_IN = (0.0, 1.0, 1 / 2, 1 / 3, 1 / 4)

_is_new = np.diff(RANKS_OF, prepend=-1) > 0
_is_lower = RANKS_OF[..., None] < np.arange(14)
_LOWER_CARDS = _is_lower.sum(1, np.int8)  # [hand, rank]
_LOWER_RANKS = (_is_lower & _is_new[..., None]).sum(1, np.int8)


class Belief:
    """A list of holdings, in the order of their numbers in `hands`.

    Each has a weight, and the points that its whole hand shows by its ranks. `suit_shares` says how
    likely its suits are to add nothing, nobs, `flush_points`, and both.
    """

    def __init__(self, tables: Mapping[str, Array], at: Position, habits: Habits) -> None:
        self.noise = 0.2  # the share of the other seat's plays that are taken to follow no habit
        self._at = at
        self._habits = habits
        self._keeping = floats(tables["keeping"])
        self._ranks = ints(RANKS_OF)
        self._with_rank = ints(WITH_RANK)
        self._lower_cards = ints(_LOWER_CARDS)
        self._lower_ranks = ints(_LOWER_RANKS)
        self._wholes = [0] * 455  # each holding, with the cards that have been played from it
        self.hands = [0] * 455
        self.weights = [0.0] * 455
        self.shows = [0] * 455
        self.suit_shares = [[0.0] * 4 for _ in range(455)]

    def read_suits(self, view: SeatView) -> None:
        """Take all that the belief needs of the suits. The other seat must have played a card."""
        at = self._at
        laid = at.laid[1]
        suit = bits.of_suit(bits.lowest(laid))
        seen = view.hand | view.thrown | at.laid[0] | laid | bits.only(view.starter)
        nobs = bits.of_rank(JACK) & bits.of_suit(view.starter)
        self.left = KEPT - at.played[1]
        self.has_nobs = laid & nobs != 0
        self.may_have_nobs = seen & nobs == 0
        self.flush_points = 0 if laid & ~suit else 5 if suit & nobs else 4
        # Which cards of the suit have been seen matters little until one is left. Leaving that out
        # lets roll-outs use one search for many worlds.
        ruled_out = seen if self.left == 1 else laid
        self.suited = 0  # a bit for each rank that could go on with their flush
        for rank in range(13 if self.flush_points else 0):
            self.suited |= (bits.of_rank(rank) & suit & ruled_out == 0) << rank

    def infer(self) -> None:
        """List the likely holdings. There are none if no cards fit the other seat's goes."""
        total = self._weigh_holdings(self._at, False)
        self._drop_those_below(_UNLIKELY[self.left] * total / max(self.size, 1))
        self._find_shows(self._at)

    def every_holding(self, view: SeatView, is_simple: bool) -> tuple[list[int], list[float]]:
        """Return the number and the weight of each holding, however unlikely it is.

        A seat that `is_simple` has one habit: it pegs the most, and then plays its highest card.
        """
        self._at.read_play(view)
        self.read_suits(view)
        self._weigh_holdings(self._at, is_simple)
        return list(self.hands)[: self.size], list(self.weights)[: self.size]

    def _weigh_holdings(self, at: Position, is_simple: bool) -> float:
        """List every holding with its weight, and return the sum of the weights."""
        self._list_holdings(at)
        for turn in reversed(range(at.played[1])):
            self._weigh_by_turn(at, turn, is_simple)
        total = 0.0
        for each in range(self.size):
            self.weights[each] *= self._keeping[1 - at.role, self._wholes[each]]
            total += self.weights[each]
        return total

    def _list_holdings(self, at: Position) -> None:
        """List the hands that could be held, each weighted by the ways to deal it."""
        size = 0
        for hand in range(_FIRST_OF_SIZE[self.left], _FIRST_OF_SIZE[self.left + 1]):
            ways = 1.0
            for slot in range(self.left):
                rank = self._ranks[hand, slot]
                alike = slot - self._lower_cards[hand, rank]
                ways *= max(at.unseen[rank] - alike, 0) * _ONE_IN[alike + 1]
            self.hands[size] = self._wholes[size] = hand
            self.weights[size] = ways
            size += ways > 0 and (not hand or bits.value(4 * self._ranks[hand, 0]) > at.floor[1])
        self.size = size

    def _weigh_by_turn(self, at: Position, turn: int, is_simple: bool) -> None:
        """Put a card back into each holding, and weigh that by how likely it was to play it."""
        habits = self._habits
        rank = at.turn_rank[1][turn]
        count = at.turn_count[1][turn]
        for each in range(self.size):
            self._wholes[each] = self._with_rank[self._wholes[each], rank]
        if turn == KEPT - 1:
            return
        habits.face(KEPT - turn, at.turn_tail[1][turn], count, at.turn_alone[1][turn] != 0)
        fitting = bits.ranks_that_fit(count)
        for each in range(self.size):
            hand = self._wholes[each]
            if is_simple:
                by_habit = 1.0 if self._is_simplest(at, turn, hand) else 0.0
            else:
                by_habit = habits.chance_of(hand, self._lower_cards[hand, rank])
            at_random = _ONE_IN[self._lower_ranks[hand, fitting]]
            self.weights[each] *= (1 - self.noise) * by_habit + self.noise * at_random

    def _is_simplest(self, at: Position, turn: int, hand: int) -> bool:
        """Return whether a turn's card pegs the most of a hand, and is the highest that does."""
        played = at.turn_rank[1][turn]
        tail = at.turn_tail[1][turn]
        count = at.turn_count[1][turn]
        merit = 13 * at.points(tail, count, played) + played
        for slot in range(KEPT - turn):
            rank = self._ranks[hand, slot]
            if 13 * at.points(tail, count, rank) + rank > merit:
                return False
        return True

    def _drop_those_below(self, least: float) -> None:
        size = 0
        for each in range(self.size):
            weight = self.weights[each]
            self.hands[size] = self.hands[each]
            self._wholes[size] = self._wholes[each]
            self.weights[size] = weight
            size += weight >= least
        self.size = size

    def _find_shows(self, at: Position) -> None:
        by_rank = [0.0] * 13  # the chance that a card goes on with their flush
        for rank in range(13):
            if self.suited >> rank & 1:
                by_rank[rank] = 1 / at.unseen[rank] if self.left == 1 else 0.25
        by_jack = 1 / at.unseen[JACK] if self.may_have_nobs else 0.0
        for each in range(self.size):
            hand = self.hands[each]
            flush = 0.0
            if self.flush_points and self._lower_ranks[hand, 13] == self.left:
                flush = 1.0
                for slot in range(self.left):
                    flush *= by_rank[self._ranks[hand, slot]]
            nobs = by_jack * (self._lower_cards[hand, JACK + 1] - self._lower_cards[hand, JACK])
            both = flush if self.flush_points == 5 and nobs > 0 else 0.0
            shares = self.suit_shares[each]
            shares[0] = 1 - flush - nobs + both
            shares[1] = nobs - both
            shares[2] = flush - both
            shares[3] = both
            self.shows[each] = self._show_of(at, self._wholes[each]) + self.has_nobs

    def _show_of(self, at: Position, hand: int) -> int:
        return at.shows[
            self._ranks[hand, 0],
            self._ranks[hand, 1],
            self._ranks[hand, 2],
            self._ranks[hand, 3],
            at.starter,
        ]
