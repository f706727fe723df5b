"""This module trains the two nets by gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from bots.champion._training.selfplay import Deals, Lessons
from bots.champion.model import TARGET, Model
from bots.champion.net import Array, Inputs, Net, sigmoid
from bots.champion.plays import Options, list_options
from bots.champion.throws import PEGS, forecast_inputs, forecast_shares

_BATCH = 256


@dataclass
class Trainer:
    """A `Trainer` holds a net, and Adam's running moments for it."""

    net: Net
    mean: list[Array]
    square: list[Array]

    def step(self, inputs: Inputs, slope: Callable[[Array], Array], rate: float) -> None:
        """Take one step. `slope` gives the loss's derivative by the outputs."""
        positions, options = (np.asarray(each, np.float32) for each in inputs[:2])
        first, second, outputs = self.net.layers(Inputs(positions, options, inputs.owner))
        d3 = (slope(outputs) / len(outputs)).astype(np.float32)
        d2 = d3 @ self.net.weights[5].T * (second > 0)
        d1 = d2 @ self.net.weights[3].T * (first > 0)
        gradients = [
            *(positions[inputs.owner].T @ d1, options.T @ d1, d1.sum(0)),
            *(first.T @ d2, d2.sum(0), second.T @ d3, d3.sum(0)),
        ]
        for weight, mean, square, gradient in zip(
            self.net.weights, self.mean, self.square, gradients, strict=True
        ):
            # The tiny settings keep idle weights' moments clear of slow subnormal numbers.
            mean += 0.1 * (gradient + 1e-20 - mean)
            square += 0.005 * (gradient * gradient + 1e-12 - square)
            weight -= rate * (mean / np.sqrt(square) + 0.01 * weight)


def new_trainer(rng: Generator, positions: int, options: int, outputs: int) -> Trainer:
    """Return an untrained net, for so many features of a position and of an option."""
    wide = 128
    narrow = 48
    weights = [
        rng.normal(0, 0.12, (positions, wide)),
        rng.normal(0, 0.2, (options, wide)),
        np.zeros(wide),
        rng.normal(0, wide**-0.5, (wide, narrow)),
        np.zeros(narrow),
        rng.normal(0, 0.01, (narrow, outputs)),
        np.zeros(outputs),
    ]
    return trainer_of(Net([weight.astype(np.float32) for weight in weights]))


def trainer_of(net: Net) -> Trainer:
    return Trainer(net, [w * 0 for w in net.weights], [w * 0 + 1e-3 for w in net.weights])


def blend(trainers: list[Trainer]) -> Trainer:
    def mean(parts: list[list[Array]]) -> list[Array]:
        return [np.mean(same, 0) for same in zip(*parts, strict=True)]

    return Trainer(
        Net(mean([trainer.net.weights for trainer in trainers])),
        mean([trainer.mean for trainer in trainers]),
        mean([trainer.square for trainer in trainers]),
    )


def _batches(rng: Generator, size: int) -> list[Array]:
    return np.array_split(rng.permutation(size), max(1, size // _BATCH))


def _pegging_slope(options: Options, outcome: Array, outputs: Array) -> Array:
    """Return the slope of squared error on the options' gaps, and of log loss on their level."""
    owner = options.inputs.owner

    def gaps(values: Array) -> Array:
        centred: Array = values - (np.bincount(owner, values) / np.bincount(owner))[owner]
        return centred

    merit = outputs[:, 0]
    error = gaps(np.clip(gaps(options.points + merit - outcome / options.scale), -40, 40))
    error += 0.02 * (merit - gaps(merit))  # nothing else would keep their mean from drifting
    level = sigmoid(options.logit + outputs[:, 1]) - outcome
    return np.column_stack([error, 3 * level])


def learn_pegging(
    model: Model, trainer: Trainer, rng: Generator, seen: Lessons, rate: float
) -> None:
    for rows in _batches(rng, len(seen.views)):
        options = list_options(model, seen.views[rows])
        outcome = seen.outcomes[rows][options.inputs.owner, options.slot]
        trainer.step(options.inputs, partial(_pegging_slope, options, outcome), rate)


def _forecast_slope(needs: Array, pegs: Array, outputs: Array) -> Array:
    ending, shares = forecast_shares(outputs, needs)
    out = pegs >= needs
    neither = ~(out[:, 0] | out[:, 1])
    ending -= np.column_stack([neither, out])
    shares -= np.minimum(pegs, PEGS - 1)[:, :, None] == np.arange(PEGS)
    return np.column_stack([ending, shares.reshape(len(pegs), -1) * neither[:, None]])


def learn_forecast(
    model: Model, trainer: Trainer, rng: Generator, deals: Deals, ends: Array, rate: float
) -> None:
    start = deals.after_heels()
    needs, pegs = (np.concatenate([both, both[:, ::-1]]) for both in (TARGET - start, ends - start))
    role = np.repeat((0, 1), len(start))
    kept = np.concatenate([deals.kept[:, :1], deals.kept[:, 1:]])
    for rows in _batches(rng, len(role)):
        inputs = forecast_inputs(model, role[rows], needs[rows], kept[rows])
        trainer.step(inputs, partial(_forecast_slope, needs[rows], pegs[rows]), rate)
