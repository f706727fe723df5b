"""Encode a view as numbers, and decode an action. `docs/learning.md` has the layout."""

import math
import operator
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bots.kit import Request
from referee.cribbage.cards import Move
from referee.cribbage.rules import MAX_COUNT
from referee.cribbage.view import View
from referee.fast import bits
from referee.fast.seat_view import SeatView

__all__ = ["ACTIONS", "LAYOUT", "WIDTH", "decode", "encode"]

Observation: TypeAlias = dict[str, NDArray[Any]]

# An action names places in the hand, which is in order.
ACTIONS: tuple[tuple[int, ...], ...] = (*combinations(range(6), 2), *combinations(range(6), 1))
_SHAPES = {
    "hand": (6, 17),
    "starter": (17,),
    "thrown": (13,),
    "played": (4, 13),
    "pile": (7, 13),
    "count": (1,),
    "playing": (1,),
    "dealer": (4,),
    "needs": (4,),
    "ruled_out": (4,),
    "show": (1,),
    "gain": (len(ACTIONS),),
}
_ENDS = list(accumulate(map(math.prod, _SHAPES.values()), initial=0))
LAYOUT = {name: slice(*ends) for name, ends in zip(_SHAPES, pairwise(_ENDS), strict=True)}
WIDTH = _ENDS[len(_SHAPES)]
# Where each part begins.
_HAND, _STARTER, _THROWN, _PLAYED, _PILE, _COUNT = _ENDS[:6]
_PLAYING, _DEALER, _NEEDS, _RULED_OUT, _SHOW, _GAIN = _ENDS[6:12]
_PLACES = [(places * 2)[:2] for places in ACTIONS]  # with a single card's given twice
_PAIRS = 15  # the first actions


class Encoder:
    """Writes the observations of views, a row each, into new arrays."""

    def __init__(self, rows: int) -> None:
        numbers = np.zeros((rows, WIDTH), np.float32)
        masks = np.zeros((rows, len(ACTIONS)), np.int8)
        self.observations: Observation = {"observation": numbers, "action_mask": masks}
        self._numbers: memoryview[Any] = numbers.data
        self._masks = masks.data
        self._row = -1

    def add(self, view: SeatView) -> None:
        self._row += 1
        self._add_cards(view)
        self._add_history(view)
        self._set(_COUNT, view.count / 31)
        self._set(_DEALER + _from_own(view, view.dealer), 1)
        for seat in range(view.players):
            self._set(_NEEDS + _from_own(view, seat), (view.target - view.scores[seat]) / 121)
        if view.starter != bits.NO_CARD:
            self._set(_PLAYING, 1)
            kept = view.hand | view.laid_by(view.seat)
            if bits.size_of(kept) != 4 or kept & bits.only(view.starter):
                raise ValueError(
                    "in the play, a view has four cards of its own besides the starter"
                )
            self._set(_SHOW, bits.show_points(kept, view.starter, False) / 10)
        if view.turn == view.seat and not view.is_over:
            self._add_actions(view)

    def _set(self, column: int, number: float) -> None:
        self._numbers[self._row, column] = number

    def _mark(self, first: int, card: int) -> None:
        self._set(first + bits.rank(card), 1)
        self._set(first + 13 + card % 4, 1)

    def _add_cards(self, view: SeatView) -> None:
        cards = [0] * 6
        for place in range(bits.list_cards(view.hand, cards)):
            self._mark(_HAND + 17 * place, cards[place])
        if view.starter != bits.NO_CARD:
            self._mark(_STARTER, view.starter)
        for place in range(bits.list_cards(view.thrown, cards)):
            self._numbers[self._row, _THROWN + bits.rank(cards[place])] += 1
        for depth in range(min(view.pile_size, 7)):
            self._set(_PILE + 13 * depth + bits.rank(view.plays[view.played - 1 - depth]), 1)

    def _add_history(self, view: SeatView) -> None:
        count = 0
        for event in range(view.events):
            place = _from_own(view, view.history[event] // 64)
            what = view.history[event] % 64
            if what == bits.RESET:
                count = 0
            elif what == bits.GO:
                before = self._numbers[self._row, _RULED_OUT + place]
                self._set(_RULED_OUT + place, max(before, (MAX_COUNT - count) / 10))
            else:
                count += bits.value(what)
                self._numbers[self._row, _PLAYED + 13 * place + bits.rank(what)] += 1

    def _add_actions(self, view: SeatView) -> None:
        held = [0] * 6
        _list_cards(view.hand, held)
        by_pairs = view.players == 2 and view.starter == bits.NO_CARD
        for action in range(0 if by_pairs else _PAIRS, _PAIRS if by_pairs else _PAIRS + 6):
            move = _move_of(held, action)
            if view.starter == bits.NO_CARD and move and bits.size_of(view.hand ^ move) == 4:
                gain = bits.mean_show(view.hand ^ move, move)
            elif move & view.legal and view.count + bits.value(bits.lowest(move)) <= MAX_COUNT:
                gain = view.points_for(bits.lowest(move))
            else:
                continue
            self._masks[self._row, action] = 1
            self._set(_GAIN + action, gain / 10)


def _from_own(view: SeatView, seat: int) -> int:
    """Return how many places to the left of the view's own seat another is."""
    return seat - view.seat if seat >= view.seat else seat - view.seat + view.players


def _list_cards(hand: bits.Cards, held: list[bits.Cards]) -> None:
    for place in range(6):
        held[place] = hand & -hand
        hand ^= held[place]


def _move_of(held: list[bits.Cards], action: int) -> bits.Cards:
    last = held[_PLACES[action][1]]
    return held[_PLACES[action][0]] | last if last else 0


def cards_of_action(hand: bits.Cards, action: int) -> bits.Cards:
    """Return the cards that an action names, or none if the hand does not fill its places."""
    held = [0] * 6
    _list_cards(hand, held)
    return _move_of(held, action) if 0 <= action < _PAIRS + 6 else 0


def encode(position: Request | View) -> Observation:
    """Return the `observation` and `action_mask` of a kit request or a view."""
    view = SeatView()
    view.read(position if isinstance(position, View) else position.view)
    encoder = Encoder(1)
    encoder.add(view)
    return {name: rows[0] for name, rows in encoder.observations.items()}


def decode(position: Request | View, action: SupportsIndex) -> Move:
    """Return the cards of an action, or raise `ValueError` if it is not legal."""
    view = position if isinstance(position, View) else position.view
    moves = {ACTIONS.index(tuple(map(view.hand.index, move))): move for move in view.legal_moves()}
    if not hasattr(action, "__index__") or operator.index(action) not in moves:
        raise ValueError(illegal_action(action, list(moves)))
    return moves[operator.index(action)]


def illegal_action(action: object, legal: Sequence[int]) -> str:
    return f"action {action} is illegal here: `action_mask` allows {list(legal)}"
