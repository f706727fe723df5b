"""Every set of up to four ranks has a number, so that a hand is one integer."""

from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np

from bots.champion.model import NONE
from bots.champion.net import Array

Ranks: TypeAlias = tuple[int, ...]  # in order

HANDS = [hand for size in range(5) for hand in combinations_with_replacement(range(13), size)]
NUMBERS = {hand: number for number, hand in enumerate(HANDS)}
FIRST_OF_SIZE = [*(NUMBERS[(0,) * size] for size in range(5)), len(HANDS)]
CARDS = np.array([[*hand, *[NONE] * (4 - len(hand))] for hand in HANDS])  # [hand, slot]


def without(hand: Ranks, rank: int) -> Ranks:
    """Return the hand with one card of this rank taken out."""
    slot = hand.index(rank)
    return hand[:slot] + hand[slot + 1 :]


def tops_of(next_tail: Array) -> Array:
    """Return the last rank of each tail."""
    tops = np.empty(len(next_tail), int)
    tops[next_tail[:, :13]] = np.arange(13)
    tops[0] = NONE
    return tops
