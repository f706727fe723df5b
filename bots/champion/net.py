"""This module is a small neural net that scores each option of a position."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


class Inputs(NamedTuple):
    positions: Array  # a row of features for each position
    options: Array  # a row of features for each option
    owner: Array  # each option's position, ascending


@dataclass
class Net:
    """A `Net` has two hidden layers.

    A position's share of the first is computed once for all options.
    """

    weights: list[Array]

    def layers(self, inputs: Inputs) -> tuple[Array, Array, Array]:
        of_position, of_option, bias1, middle, bias2, last, bias3 = self.weights
        shared = inputs.positions.astype(of_position.dtype, copy=False) @ of_position + bias1
        first = inputs.options.astype(of_option.dtype, copy=False) @ of_option
        first += shared.take(inputs.owner, 0)
        np.maximum(first, 0, out=first)
        second = first @ middle
        second += bias2
        np.maximum(second, 0, out=second)
        return first, second, second @ last + bias3

    def __call__(self, inputs: Inputs) -> Array:
        return self.layers(inputs)[2]


def softmax(logits: Array) -> Array:
    # numpy is slow along a short last axis, so that axis goes first
    by_choice = np.moveaxis(logits, -1, 0).copy()
    odds = np.exp(by_choice - by_choice.max(0))
    shares: Array = np.moveaxis(odds / odds.sum(0), 0, -1)
    return shares


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def softly_clipped(chance: Array, edge: float = 0.002) -> Array:
    """Bend estimates at the ends so that they lie between 0 and 1, in the same order as before."""
    bent = edge * (np.logaddexp(0, chance / edge) - np.logaddexp(0, (chance - 1) / edge))
    inside: Array = 0.9999 * bent + 1e-5 * (2 + np.tanh(chance - 0.5))
    return inside


def columns(**features: Array) -> Array:
    """Put named features, each a vector or a matrix, side by side in the order given."""
    parts = [each[:, None] if each.ndim == 1 else each for each in features.values()]
    return np.concatenate(parts, 1, dtype=float)
