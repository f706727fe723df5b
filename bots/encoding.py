"""This module encodes a view as numbers, and decodes an action.

`docs/learning.md` has the layout.
"""

import math
import operator
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bots.kit import Request, mean_show, pegging_points
from referee.cribbage import SUITS, Move, View, rank, ruled_out, show_points, without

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
WIDTH = _ENDS[-1]


def _view(position: Request | View) -> View:
    return position if isinstance(position, View) else position.view


def _moves(view: View) -> dict[int, Move]:
    """Return the legal moves, by action."""
    return {ACTIONS.index(tuple(map(view.hand.index, move))): move for move in view.legal_moves()}


def encode(position: Request | View) -> Observation:
    """Return the `observation` and `action_mask` of a kit request or a view."""
    view = _view(position)
    numbers = np.zeros(WIDTH, np.float32)
    mask = np.zeros(len(ACTIONS), np.int8)
    part = {name: numbers[LAYOUT[name]].reshape(shape) for name, shape in _SHAPES.items()}
    for row, card in zip(
        (part["starter"], *part["hand"]), (view.starter, *view.hand), strict=False
    ):
        if card:
            row[rank(card) - 1] = row[13 + SUITS.index(card[1])] = 1
    for card in view.thrown:
        part["thrown"][rank(card) - 1] += 1
    for seat, card in view.played:
        part["played"][(seat - view.seat) % view.players, rank(card) - 1] += 1
    for row, card in zip(part["pile"], reversed(view.pile), strict=False):
        row[rank(card) - 1] = 1
    part["count"][0] = view.count / 31
    part["dealer"][(view.dealer - view.seat) % view.players] = 1
    for seat, floor in enumerate(ruled_out(view)):
        place = (seat - view.seat) % view.players
        part["needs"][place] = (view.rules.target - view.scores[seat]) / 121
        part["ruled_out"][place] = floor / 10
    if view.starter:
        part["playing"][0] = 1
        part["show"][0] = show_points(view.kept, view.starter) / 10
    for action, move in _moves(view).items():
        mask[action] = 1
        if view.starter:
            part["gain"][action] = pegging_points(view.pile, move[0]) / 10
        else:
            part["gain"][action] = mean_show(without(view.hand, move), move) / 10
    return {"observation": numbers, "action_mask": mask}


def decode(position: Request | View, action: SupportsIndex) -> Move:
    """Return the cards of an action, or raise `ValueError` if it is not legal."""
    view = _view(position)
    moves = _moves(view)
    if not hasattr(action, "__index__") or operator.index(action) not in moves:
        raise ValueError(illegal_action(action, list(moves)))
    return moves[operator.index(action)]


def illegal_action(action: object, legal: Sequence[int]) -> str:
    return f"action {action} is illegal here: `action_mask` allows {list(legal)}"
