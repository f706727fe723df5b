"""The chance of a skunk either way, from the scores between two deals.

The rest of the game is played with the points of deals that champion has played against itself.
"""

from functools import cache
from pathlib import Path

import numpy as np

from bots.champion.model import Array
from referee.cribbage.rules import SKUNK_MARGIN, Rules, left_of

DEALS = Path(__file__).with_name("deals.npz")
_GAMES_FOR_EACH = 8  # row of scores


@cache
def _deals(players: int) -> Array:
    """Load [deal, pegged or shown, place]. Places run clockwise, and end with the dealer."""
    with np.load(DEALS) as file:
        deals: Array = file[str(players)].astype(np.int16)
    return deals


def _final_scores(rules: Rules, scores: Array, dealer: int) -> Array:
    """Play on from [..., game, side] scores. Only the last two axes decide which deals come."""
    deals = _deals(rules.players)
    rng = np.random.default_rng(0)
    while (going := scores.max(-1) < rules.target).any():
        points = deals[rng.integers(len(deals), size=scores.shape[-2])]
        for part in range(points.shape[1]):
            for place in range(rules.players):
                side = scores[..., rules.side_of(dealer + 1 + place)]
                side += going * points[:, part, place]
                going &= side < rules.target
        dealer = left_of(dealer, rules.players)
    return scores


def skunk_chances(rules: Rules, scores: Array, dealer: int, seat: int) -> tuple[Array, Array]:
    """Return the chance that a seat's side wins by a skunk, and the chance that it is skunked.

    `scores` and both results are by move and then by world, and every move has the same luck.
    """
    moves, worlds, _ = scores.shape
    starts = scores[..., : rules.sides].repeat(_GAMES_FOR_EACH, axis=1)
    short = rules.target - _final_scores(rules, starts, dealer)
    own = short[..., rules.side_of(seat)]
    skunks = (own <= 0) & (short.max(-1) > SKUNK_MARGIN)
    skunked = own > SKUNK_MARGIN
    shape = moves, worlds, _GAMES_FOR_EACH
    return skunks.reshape(shape).mean(2), skunked.reshape(shape).mean(2)
