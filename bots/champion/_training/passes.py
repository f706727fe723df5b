"""One learner's share of a pass: play some deals, and learn from them."""

import numpy as np

from bots.champion._model import Model
from bots.champion._net import Array
from bots.champion._training import selfplay
from bots.champion._training.habits import count_habits
from bots.champion._training.learning import Pupil, learn_forecast, learn_pegging


def with_nets(tables: dict[str, Array], pegging: Pupil, forecast: Pupil) -> dict[str, Array]:
    return tables | {
        f"{name}{layer}": weights
        for name, pupil in (("pegging", pegging), ("forecast", forecast))
        for layer, weights in enumerate(pupil.net.weights)
    }


def one_pass(
    tables: dict[str, Array],
    pegging: Pupil,
    forecast: Pupil,
    seed: list[int],
    decks: int,
    rate: float,
) -> tuple[Pupil, Pupil, dict[str, Array]]:
    rng = np.random.default_rng(seed)
    model = Model(with_nets(tables, pegging, forecast))
    deals = selfplay.deal(model, rng, decks)
    lessons, trails = selfplay.play(model, rng, deals)
    learn_pegging(model, pegging, rng, lessons, rate)
    learn_forecast(model, forecast, rng, deals, trails[:, -1], rate)
    return pegging, forecast, count_habits(deals, trails)
