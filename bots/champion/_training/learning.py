"""Train a net by gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bots.champion.model import Array


class Inputs(NamedTuple):
    positions: Array  # a row of features for each position
    options: Array  # a row of features for each option
    owner: Array  # each option's position


@dataclass
class Trainer:
    """A net's layers, as `net.Net` takes them, and Adam's running moments for them."""

    layers: list[Array]
    mean: list[Array]
    square: list[Array]

    def forward(self, inputs: Inputs) -> tuple[Array, Array, Array]:
        """Return both hidden layers and the outputs, for each option."""
        of_position, of_option, bias1, middle, bias2, last, bias3 = self.layers
        shared = inputs.positions @ of_position + bias1
        first = np.maximum(inputs.options @ of_option + shared[inputs.owner], 0)
        second = np.maximum(first @ middle + bias2, 0)
        return first, second, second @ last + bias3

    def step(self, inputs: Inputs, slope: Callable[[Array], Array], rate: float) -> None:
        """Take one step. `slope` gives the loss's derivative by the outputs."""
        first, second, outputs = self.forward(inputs)
        d3 = (slope(outputs) / len(outputs)).astype(np.float32)
        d2 = d3 @ self.layers[5].T * (second > 0)
        d1 = d2 @ self.layers[3].T * (first > 0)
        gradients = [
            *(inputs.positions[inputs.owner].T @ d1, inputs.options.T @ d1, d1.sum(0)),
            *(first.T @ d2, d2.sum(0), second.T @ d3, d3.sum(0)),
        ]
        for weight, mean, square, gradient in zip(
            self.layers, self.mean, self.square, gradients, strict=True
        ):
            # The tiny settings keep idle weights' moments clear of slow subnormal numbers.
            mean += 0.1 * (gradient + 1e-20 - mean)
            square += 0.005 * (gradient * gradient + 1e-12 - square)
            weight -= rate * (mean / np.sqrt(square) + 0.01 * weight)


def new_trainer(rng: Generator, positions: int, options: int, outputs: int) -> Trainer:
    """Return an untrained net, for so many features of a position and of an option."""
    wide = 128
    narrow = 48
    layers = [
        rng.normal(0, 0.12, (positions, wide)),
        rng.normal(0, 0.2, (options, wide)),
        np.zeros(wide),
        rng.normal(0, wide**-0.5, (wide, narrow)),
        np.zeros(narrow),
        rng.normal(0, 0.01, (narrow, outputs)),
        np.zeros(outputs),
    ]
    return trainer_of(layers)


def trainer_of(layers: list[Array]) -> Trainer:
    own = [layer.astype(np.float32) for layer in layers]
    return Trainer(own, [layer * 0 for layer in own], [layer * 0 + 1e-3 for layer in own])


def blend(trainers: list[Trainer]) -> Trainer:
    def mean(parts: list[list[Array]]) -> list[Array]:
        return [np.mean(same, 0) for same in zip(*parts, strict=True)]

    return Trainer(
        mean([trainer.layers for trainer in trainers]),
        mean([trainer.mean for trainer in trainers]),
        mean([trainer.square for trainer in trainers]),
    )


def named_layers(**trainers: Trainer) -> dict[str, Array]:
    """Return the layers of some nets, under the names by which they are stored."""
    return {
        f"{name}{number}": layer
        for name, trainer in trainers.items()
        for number, layer in enumerate(trainer.layers)
    }


def gaps(values: Array, owner: Array) -> Array:
    """Return each option's value less the mean of its position's."""
    centred: Array = values - (np.bincount(owner, values) / np.bincount(owner))[owner]
    return centred


def logistic(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances
