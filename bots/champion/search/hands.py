"""Every set of up to four ranks has a number, so that a hand is one integer.

Hands are numbered by size, and then by their lowest rank. Hand 0 has no cards.
"""

from itertools import combinations_with_replacement

import numpy as np

from bots.champion.model import NONE, Array

HANDS = [hand for size in range(5) for hand in combinations_with_replacement(range(13), size)]
FIRST_OF_SIZE = (0, 1, 14, 105, 560, len(HANDS))
RANKS_OF = np.array([[*hand, *[NONE] * (4 - len(hand))] for hand in HANDS], np.int8)  # [hand, slot]

_NUMBERS = np.zeros((14,) * 4, np.int16)
_NUMBERS[tuple(RANKS_OF.T)] = np.arange(len(HANDS))


def numbers_of(ranks: Array) -> Array:
    """Return each hand's number. The last axis has four ranks in any order, with any NONE."""
    numbers: Array = _NUMBERS[tuple(np.moveaxis(np.sort(ranks), -1, 0))]
    return numbers


def _with_slot(slot: int, rank: int) -> Array:
    return numbers_of(np.where(np.arange(4) == slot, rank, RANKS_OF))


WITHOUT = np.column_stack([_with_slot(slot, NONE) for slot in range(4)])  # [hand, slot]
WITH_RANK = np.column_stack([_with_slot(3, rank) for rank in range(13)])  # [hand of up to 3, rank]


def tops_of(next_tail: Array) -> Array:
    """Return the last rank of each tail."""
    tops = np.empty(len(next_tail), np.int8)
    tops[next_tail[:, :13]] = np.arange(13)
    tops[0] = NONE
    return tops
