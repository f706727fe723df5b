"""This module works out what a point is worth to each side, as a seat sees the board."""

from typing import NamedTuple

import numpy as np

from bots.champion.model import TARGET
from bots.champion.multiplayer.race import Race
from bots.champion.net import Array, Inputs, Net, columns

GAINS = np.arange(13)
_SAMPLED = np.array([1, 2, 3, 4, 6, 9])
_NEEDS = np.array([1, 2, 3, 4, 6, 8, 11, 15])


class Stakes(NamedTuple):
    chance: Array  # [row, points that our side pegs]
    scale: Array  # the chance that a point is worth, about
    loss: Array  # [row, rival, points that it pegs], in units of `scale`
    features: Array


def stakes_of(race: Race, place: Array, needs: Array, show: Array, usual: Array) -> Stakes:
    """Return what a point is worth. `usual` is what each side can be expected to peg anyway."""
    nearer = np.maximum(needs - usual, 1)
    # Only points that are really pegged can end the game.
    gain = np.where(needs[:, :1] <= GAINS, TARGET, np.minimum(GAINS, nearer[:, :1] - 1))
    chance = race.chance(place, nearer, show[:, None], gain)
    up = chance[:, _SAMPLED] - chance[:, :1]
    down = chance[:, :1, None] - race.after_rivals_gain(place, nearer, show, GAINS)
    spread = np.hstack([up[:, None], down[..., _SAMPLED]]) / _SAMPLED
    scale = np.sqrt((spread**2).mean((1, 2))) + 0.003
    features = columns(
        place=np.eye(4, dtype=np.float32)[place],
        worth_of_points=(spread / scale[:, None, None]).reshape(len(place), -1),
        sides_need_at_most=(needs[:, :, None] <= _NEEDS).reshape(len(place), -1),
        need_after_show=(needs[:, 0] - show)[:, None] < _NEEDS[:6],
        chance_now=2 * chance[:, 0] - 1,
        worth_of_a_point=np.log(scale) + 4,
    )
    return Stakes(chance, scale, down / scale[:, None, None], features)


class Choices(NamedTuple):
    """Each option's chance is its `base` plus `scale` times the net's output."""

    inputs: Inputs
    slot: Array  # its place in the hand
    base: Array
    scale: Array  # 0 if it wins at once

    def chances(self, net: Net) -> Array:
        """Return the chances, indexed [row, slot], with -1 for a slot that is no option."""
        table = np.full((len(self.inputs.positions), 5), -1.0)
        chance = np.minimum(self.base + self.scale * net(self.inputs)[:, 0], 2)
        # Estimates may pass 1. They keep their order, and a sure win stays above them.
        table[self.inputs.owner, self.slot] = np.where(self.scale, chance, 3)
        return table
