"""Learn to play with three or four, by self-play in which every card is played out."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from bots.champion._training.learning import (
    Inputs,
    Trainer,
    gaps,
    logistic,
    named_layers,
    new_trainer,
    trainer_of,
)
from bots.champion._training.lessons import Lesson, as_matrix, batches
from bots.champion._training.practice import DealResult, Pass, Sighting, judge_of
from bots.champion.model import TARGET, Array, Model
from bots.champion.multiplayer.belief import SHAPES
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.race import MOST_SHOW
from referee.cribbage.rules import Rules
from referee.fast import FastGame
from referee.fast.seat_view import SeatView

_DEALS = 2048  # in a pass
_RETABLE = 50  # passes
_BATCH = 512  # throws


def _first_counts(players: int) -> dict[str, Array]:
    guess = 0.8 ** np.arange(MOST_SHOW + 1)
    sides = Rules(players).sides
    counts = {"pegs": np.tile(guess**2, (sides, 1)), "hand": guess.copy(), "crib": guess.copy()}
    return counts | {name: np.zeros((players, 13)) for name in ("throws", "cribs_made")}


def _count(counts: dict[str, Array], totals: Sequence[DealResult]) -> None:
    usual = [deal for deal in totals if deal.is_usual]
    _, ranks, pegged, shows, crib = map(np.array, zip(*usual, strict=True))
    sides = len(counts["pegs"])
    pegs = pegged.reshape(len(usual), -1, sides).sum(1).clip(0, MOST_SHOW)
    np.add.at(counts["pegs"], (np.arange(sides), pegs), 1)
    np.add.at(counts["hand"], shows, 1)
    np.add.at(counts["crib"], crib, 1)
    thrown = np.arange(ranks.shape[1]), ranks
    np.add.at(counts["throws"], thrown, 1)
    np.add.at(counts["cribs_made"], thrown, crib[:, None])


def _tables_of(counts: dict[str, Array]) -> dict[str, Array]:
    tables = {n: counts[n] / counts[n].sum(-1, keepdims=True) for n in ("pegs", "hand", "crib")}
    mean = tables["crib"] @ np.arange(MOST_SHOW + 1)
    worth = (counts["cribs_made"] + mean) / (counts["throws"] + 1) - mean
    return tables | {"thrown_worth": worth, "honesty": np.array([1.0, 0.0])}


def _outcomes(model: MultiplayerModel, lessons: Sequence[Lesson]) -> Array:
    """Return the chance by the race after the deal, for each option of each lesson."""
    view = SeatView()
    rows = []
    for lesson in lessons:
        for ending in lesson.endings:
            ending.see(lesson.seat, view)
            rows.append([lesson.seat, *view.scores])
    table = np.array(rows)
    outcomes = np.zeros(len(table))
    for seat in range(model.players):
        own = table[:, 0] == seat
        needs = TARGET - table[own][:, 1 + (seat + np.arange(model.sides)) % model.sides]
        going_on = model.before_deal((seat - 1) % model.players, needs.clip(1))
        outcomes[own] = np.where(needs.min(1) > 0, going_on, needs[:, 0] <= 0)
    return outcomes


def _cards_slope(owner: Array, targets: Array, weights: Array, outputs: Array) -> Array:
    """Return the slope of squared error on the gaps between options, and a little on their level.

    The options are played out on the same cards, so their gaps have far less luck in them.
    """
    errors = outputs[:, 0] - targets
    level = errors - gaps(errors, owner)
    of_gaps = gaps(gaps(errors, owner).clip(-30, 30), owner)
    slope: Array = ((of_gaps + 0.05 * level.clip(-100, 100)) * weights)[:, None]
    return slope


def _learn_cards(
    model: MultiplayerModel,
    trainer: Trainer,
    rng: Generator,
    lessons: Sequence[Lesson],
    rate: float,
) -> None:
    bases, scales = np.array([(base, each.scale) for each in lessons for base in each.bases]).T
    targets = (_outcomes(model, lessons) - bases) / scales
    # Where a point hardly matters, outcomes are mostly noise in units of what it is worth.
    weights = (scales / 0.012).clip(0, 1)
    for inputs, some in batches(rng, lessons):
        trainer.step(
            inputs, partial(_cards_slope, inputs.owner, targets[some], weights[some]), rate
        )


def _learn_throws(trainer: Trainer, played: Pass, rate: float) -> None:
    """Teach the throw's net only what the play adds, since the rest is worked out."""
    positions, options = map(as_matrix, zip(*played.throw_rows, strict=True))
    targets = np.clip(played.throw_targets, -25, 25)[:, None]
    for some in np.array_split(np.arange(len(targets)), max(1, len(targets) // _BATCH)):
        inputs = Inputs(positions[some], options[some], np.arange(len(some)))
        trainer.step(inputs, partial(np.add, -targets[some]), rate)


class _BeliefFitter:
    """Fits the logarithms of the belief's odds by maximum likelihood, with AdaGrad."""

    def __init__(self, odds: Mapping[str, Array]) -> None:
        self._logs = {name: np.log(odds[name].astype(float)) for name in SHAPES}
        self._squares = {name: np.full(shape, 10.0) for name, shape in SHAPES.items()}

    @property
    def odds(self) -> dict[str, Array]:
        return {name: np.exp(logs).astype(np.float32) for name, logs in self._logs.items()}

    def learn(self, sightings: Sequence[Sighting]) -> None:
        rows, points, shares, held = map(np.array, zip(*sightings, strict=True))
        slope = (held - held.sum(1, keepdims=True) * shares)[:, None]
        by_rank = 13 * rows[..., None] + np.arange(13)
        for name, cells in ("by_rank", by_rank), ("by_points", points.reshape(-1, 3, 13)):
            logs = self._logs[name]
            slopes = np.broadcast_to(slope, cells.shape).ravel()
            gradient = np.bincount(cells.ravel(), slopes, logs.size).reshape(logs.shape)
            gradient[0] = 0  # a turn that has not come says nothing
            self._squares[name] += gradient**2
            logs += 0.1 * gradient / np.sqrt(self._squares[name])


def _calibration(model: MultiplayerModel, seed: int, games: int) -> Array:
    """Fit Platt scaling: a logistic regression of whole games' results on the chances stated."""
    judge = judge_of(model)
    rules = Rules(model.players)
    chances = []
    won = []
    for number in range(games):
        game = FastGame(rules, f"training {seed} {number}")
        sides = []
        while game.winner is None:
            judged = judge.chances(game.view(game.turn))
            move, chance = next(iter(judged.items()))
            if len(judged) > 1 and 0 < chance < 1:
                chances.append(chance)
                sides.append(rules.side_of(game.turn))
            game.apply(move)
        won += [side == game.winner for side in sides]
    said = np.array(chances)
    design = np.column_stack([np.log(said / (1 - said)), np.ones(len(said))])
    fit = np.array([1.0, 0.0])
    for _ in range(8):  # Newton's method
        fitted = logistic(design @ fit)
        curvature = design.T * (fitted * (1 - fitted)) @ design
        fit += np.linalg.solve(curvature, design.T @ (won - fitted))
    return fit


def _learn_by_itself(
    exact: Model, players: int, rng: Generator, passes: int, deals: int
) -> dict[str, Array]:
    counts = _first_counts(players)
    believer = _BeliefFitter({name: np.ones(shape) for name, shape in SHAPES.items()})
    of_stakes = 12 + 14 * Rules(players).sides  # features
    pegging = new_trainer(rng, of_stakes + 52 + 34 * (players - 1), 65 + 6 * players, 1)
    throwing = new_trainer(rng, of_stakes, 31, 1)
    for number in range(passes):
        if number % _RETABLE == 0 or number in (1, 10):
            tables = _tables_of(counts)
            model = MultiplayerModel(exact, tables | believer.odds)
            counts = {name: count * 0.85 for name, count in counts.items()}  # clumsy play fades
        model.pegging = pegging.layers
        model.throwing = throwing.layers
        model.odds = believer.odds
        played = Pass(model, rng)
        played.play(deals, in_company=False)
        rate = 0.0015 * (1.003 - number / passes)
        _learn_cards(model, pegging, rng, played.lessons, rate)
        _learn_throws(throwing, played, rate)
        believer.learn(played.sightings)
        _count(counts, played.totals)
    return tables | believer.odds | named_layers(pegging=pegging, throwing=throwing)


def _learn_in_company(
    exact: Model, tables: dict[str, Array], rng: Generator, passes: int, deals: int
) -> dict[str, Array]:
    """Go on training against other styles, since what beats champion alone may beat nobody else."""
    model = MultiplayerModel(exact, tables)
    believer = _BeliefFitter(tables)
    pegging = trainer_of(model.pegging)
    model.pegging = pegging.layers
    for number in range(passes):
        model.odds = believer.odds
        played = Pass(model, rng)
        played.play(2 * deals, in_company=True)
        _learn_cards(model, pegging, rng, played.lessons, 0.0007 * (1.003 - number / passes))
        believer.learn(played.sightings)
    return tables | believer.odds | named_layers(pegging=pegging)


def train_multiplayer(
    exact: Model, players: int, seed: int, passes: tuple[int, int], games: int, deals: int = _DEALS
) -> dict[str, Array]:
    """Learn for so many passes by itself and in company, and fit the stated chances to games."""
    rng = np.random.default_rng([seed, players])
    tables = _learn_by_itself(exact, players, rng, passes[0], deals)
    tables = _learn_in_company(exact, tables, rng, passes[1], deals)
    return tables | {"honesty": _calibration(MultiplayerModel(exact, tables), seed, games)}
