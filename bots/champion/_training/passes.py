"""This module is one learner's share of a pass: it plays some deals, and learns from them."""

import numpy as np

from bots.champion._training import selfplay
from bots.champion._training.habits import count_habits
from bots.champion._training.learning import Trainer, learn_forecast, learn_pegging, new_trainer
from bots.champion.model import TARGET, Model
from bots.champion.net import Array
from bots.champion.plays import HAND, ROLE, list_options
from bots.champion.positions import position_of
from bots.champion.throws import PEGS, forecast_inputs
from referee.cribbage import Game, Phase


def with_nets(tables: dict[str, Array], pegging: Trainer, forecast: Trainer) -> dict[str, Array]:
    return tables | {
        f"{name}{layer}": weights
        for name, trainer in (("pegging", pegging), ("forecast", forecast))
        for layer, weights in enumerate(trainer.net.weights)
    }


def first_trainers(rng: np.random.Generator, tables: dict[str, Array]) -> tuple[Trainer, Trainer]:
    """Return untrained nets, as wide as the features of a sample position turn out to be."""
    model = Model(tables)
    sample = Game(seed=0)
    while sample.phase is Phase.THROW:
        sample.apply(sample.legal_moves()[0])
    position = np.array([position_of(model, sample.view(sample.turn))], np.int16)
    needs = np.full((1, 2), TARGET)
    kept = position[:, None, HAND]
    samples = (
        list_options(model, position).inputs,
        forecast_inputs(model, position[:, ROLE], needs, kept),
    )
    pegging, forecast = (
        new_trainer(rng, sample.positions.shape[1], sample.options.shape[1], outputs)
        for sample, outputs in zip(samples, (2, 3 + 2 * PEGS), strict=True)
    )
    return pegging, forecast


def one_pass(
    tables: dict[str, Array],
    pegging: Trainer,
    forecast: Trainer,
    seed: list[int],
    decks: int,
    rate: float,
) -> tuple[Trainer, Trainer, dict[str, Array]]:
    rng = np.random.default_rng(seed)
    model = Model(with_nets(tables, pegging, forecast))
    deals = selfplay.deal(model, rng, decks)
    lessons, trails = selfplay.play(model, rng, deals)
    learn_pegging(model, pegging, rng, lessons, rate)
    learn_forecast(model, forecast, rng, deals, trails[:, -1], rate)
    return pegging, forecast, count_habits(deals, trails)
