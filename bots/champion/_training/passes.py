"""One learner's share of a pass for two players: it plays some deals, and learns from them."""

from functools import partial

import numpy as np
from numpy.random import Generator

from bots.champion._training import selfplay
from bots.champion._training.habits import count_habits
from bots.champion._training.learning import (
    Inputs,
    Trainer,
    gaps,
    logistic,
    named_layers,
    new_trainer,
)
from bots.champion._training.lessons import (
    Lesson,
    Practice,
    as_matrix,
    at_scores,
    batches,
    noise_of,
    turns,
)
from bots.champion._training.selfplay import Deals
from bots.champion.judge import Judge
from bots.champion.model import BOARD, SHOWS, TARGET, Array, Model, after_show
from bots.champion.outlooks import Forecaster
from bots.champion.plays import Plays
from bots.champion.positions import Position
from bots.champion.rollouts.player import Player
from bots.champion.search.hands import numbers_of

_PEGS = 14  # the forecast tells 0 to 13 pegs apart


def first_trainers(rng: Generator) -> tuple[Trainer, Trainer]:
    """Return untrained nets for the play, and for its forecast."""
    return new_trainer(rng, 109, 75, 2), new_trainer(rng, 30, 33, 3 + 2 * _PEGS)


def _trails(judge: Judge, deals: Deals) -> Array:
    """Return the points pegged after each card, as [deal, card, role], with both at their best."""
    trails = []
    for deal in deals.at_the_lead():
        trail = []
        for view in turns(deal):
            deal.move(judge.best_move(view))
            trail.append((deal.pegged(0), deal.pegged(1)))
        trails.append(trail + trail[-1:] * (8 - len(trail)))
    return np.array(trails)


def _outcomes(model: Model, deals: Deals, numbers: Array, role: Array, pegged: Array) -> Array:
    """Return a seat's chance after plays of these deals, averaged over the cribs it expects."""
    ends = deals.scores[numbers] + pegged
    low, high = deals.thrown[numbers, role].T // 4
    cribs = model.cribs[role, low, high, deals.starter[numbers] // 4]
    pone, dealer = np.minimum(ends + deals.shows[numbers], BOARD - SHOWS).T
    after = after_show(model.wins)[pone[:, None], dealer[:, None] + np.arange(SHOWS)]
    chance = np.where(ends[:, 1] >= TARGET, 0, (after * cribs).sum(1))
    return np.where(role, 1 - chance, chance)


def _pegging_slope(
    owner: Array, short: Array, logit: Array, outcome: Array, outputs: Array
) -> Array:
    """Return the slope of squared error on the options' gaps, and of log loss on their level.

    `short` is how far each option's base is below its outcome, in units of its scale.
    """
    merit = outputs[:, 0]
    error = gaps(np.clip(gaps(merit - short, owner), -40, 40), owner)
    error += 0.02 * (merit - gaps(merit, owner))  # nothing else would keep their mean from drifting
    return np.column_stack([error, 3 * (logistic(logit + outputs[:, 1]) - outcome)])


def _learn_pegging(
    model: Model, judge: Judge, trainer: Trainer, rng: Generator, deals: Deals, rate: float
) -> None:
    plays = Plays(model)
    practice = Practice(plays, Player(judge))
    noise = noise_of(rng, (len(deals.starter), 8, 4), (0.12, 3), odd=0.08)
    lessons: list[Lesson] = []
    logits: list[list[float]] = []
    options = []
    for number, deal in enumerate(deals.at_the_lead()):
        for lesson in practice.play(
            deal, noise[number], note=lambda _: logits.append(plays.logits)
        ):
            by_option = zip(lesson.bases, logits[len(lessons)], lesson.endings, strict=False)
            for base, logit, end in by_option:
                pegs = end.pegged(0), end.pegged(1)
                options.append((base, lesson.scale, logit, number, lesson.seat, *pegs))
            lessons.append(lesson)
    table = np.array(options)
    bases, scales, by_logit = table[:, :3].T
    whole = table[:, 3:].astype(np.intp)
    outcomes = _outcomes(model, deals, whole[:, 0], whole[:, 1], whole[:, 2:])
    short = (outcomes - bases) / scales
    for inputs, some in batches(rng, lessons):
        slope = partial(_pegging_slope, inputs.owner, short[some], by_logit[some], outcomes[some])
        trainer.step(inputs, slope, rate)


def _softmax(logits: Array, is_possible: Array) -> Array:
    odds = np.exp(logits - logits.max(-1, keepdims=True)) * is_possible + 1e-30
    shares: Array = odds / odds.sum(-1, keepdims=True)
    return shares


def _forecast_slope(needs: Array, pegs: Array, outputs: Array) -> Array:
    """Return the slope of log loss on who pegs out and, if neither does, on each side's pegs."""
    out = pegs >= needs
    neither = ~(out[:, 0] | out[:, 1])
    ending = _softmax(outputs[:, :3], np.column_stack([np.ones(len(needs)), needs <= 24]))
    ending -= np.column_stack([neither, out])
    shares = _softmax(outputs[:, 3:].reshape(-1, 2, _PEGS), np.arange(_PEGS) < needs[:, :, None])
    shares -= np.minimum(pegs, _PEGS - 1)[:, :, None] == np.arange(_PEGS)
    return np.column_stack([ending, shares.reshape(len(pegs), -1) * neither[:, None]])


def _learn_forecast(
    model: Model, trainer: Trainer, rng: Generator, deals: Deals, ends: Array, rate: float
) -> None:
    start = deals.after_heels()
    needs, pegs = (np.concatenate([both, both[:, ::-1]]) for both in (TARGET - start, ends - start))
    at = Position(model)
    forecaster = Forecaster(model, at)
    forecaster.net.inputs = []
    rows = []
    for role in (0, 1):
        keeps = numbers_of(deals.kept[:, role] // 4).tolist()
        for scores, keep in zip(start.tolist(), keeps, strict=True):
            at.read_scores(at_scores(scores, role))
            forecaster.has_seen = False
            forecaster.forecast(keep)
            rows += forecaster.net.inputs
    positions = as_matrix(rows[::2])
    options = as_matrix(rows[1::2])
    for some in np.array_split(rng.permutation(len(needs)), max(1, len(needs) // 256)):
        inputs = Inputs(positions[some], options[some], np.arange(len(some)))
        trainer.step(inputs, partial(_forecast_slope, needs[some], pegs[some]), rate)


def one_pass(
    tables: dict[str, Array],
    pegging: Trainer,
    forecast: Trainer,
    seed: list[int],
    decks: int,
    rate: float,
) -> tuple[Trainer, Trainer, dict[str, Array]]:
    rng = np.random.default_rng(seed)
    model = Model(tables | named_layers(pegging=pegging, forecast=forecast))
    judge = selfplay.judge_without_search(model)
    deals = selfplay.deal(model, rng, decks)
    trails = _trails(judge, deals)
    _learn_pegging(model, judge, pegging, rng, deals, rate)
    _learn_forecast(model, forecast, rng, deals, deals.scores + trails[:, -1], rate)
    return pegging, forecast, count_habits(deals, trails)
