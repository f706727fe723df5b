"""This module learns to play with three or four, by self-play in which every card is played out."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from numpy.random import Generator

from bots.champion._training.learning import Trainer, new_trainer, trainer_of
from bots.champion._training.practice import Practice, practise, practise_in_company
from bots.champion.compiled.binding import CompiledChampion
from bots.champion.compiled.tables import pegging_widths, throwing_widths
from bots.champion.model import TARGET
from bots.champion.multiplayer import belief
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.race import MOST_SHOW
from bots.champion.net import Array, Inputs, sigmoid
from bots.champion.search.habits import Habits
from referee.cribbage import Rules
from referee.fast import FastGame

_DEALS = 2048  # in a pass
_RETABLE = 50  # passes
_BATCH = 256  # decisions
_FOR_BELIEF = 1500  # decisions of each pass


def _first_counts(players: int) -> dict[str, Array]:
    guess = 0.8 ** np.arange(MOST_SHOW + 1)
    sides = Rules(players).sides
    counts = {"pegs": np.tile(guess**2, (sides, 1)), "hand": guess.copy(), "crib": guess.copy()}
    return counts | {name: np.zeros((players, 13)) for name in ("throws", "cribs_made")}


def _count(counts: dict[str, Array], played: Practice) -> None:
    """Count only deals far from the end, since those are played to their last card."""
    usual = played.needs.min(1) > 28
    pegs = played.pegs[usual].clip(0, MOST_SHOW)
    np.add.at(counts["pegs"], (np.arange(pegs.shape[1]), pegs), 1)
    np.add.at(counts["hand"], played.shows[usual], 1)
    np.add.at(counts["crib"], played.crib[usual], 1)
    thrown = np.arange(played.thrown.shape[1]), played.thrown[usual]
    np.add.at(counts["throws"], thrown, 1)
    np.add.at(counts["cribs_made"], thrown, played.crib[usual, None])


def _tables_of(counts: dict[str, Array]) -> dict[str, Array]:
    tables = {n: counts[n] / counts[n].sum(-1, keepdims=True) for n in ("pegs", "hand", "crib")}
    mean = tables["crib"] @ np.arange(MOST_SHOW + 1)
    worth = (counts["cribs_made"] + mean) / (counts["throws"] + 1) - mean
    return tables | {"thrown_worth": worth, "honesty": np.array([1.0, 0.0])}


def _outcomes(model: MultiplayerModel, lessons: Array) -> Array:
    """Return the seat's chance by the race after the deal, indexed [lesson, option]."""
    outcomes = np.zeros((len(lessons), 4))
    for seat in range(model.players):
        own = lessons["seat"] == seat
        sides = (seat + np.arange(model.sides)) % model.sides
        needs = TARGET - lessons["scores"][own][..., sides].reshape(-1, model.sides).astype(np.intp)
        going_on = model.before_deal((seat - 1) % model.players, needs.clip(1))
        outcomes[own] = np.where(needs.min(1) > 0, going_on, needs[:, 0] <= 0).reshape(-1, 4)
    return outcomes


def _cards_slope(owner: Array, targets: Array, weights: Array, outputs: Array) -> Array:
    """Return the slope of squared error on the gaps between options, and a little on their level.

    The options are played out on the same cards, so their gaps have far less luck in them.
    """
    sizes = np.bincount(owner)
    errors = outputs[:, 0] - targets
    level = (np.bincount(owner, errors) / sizes)[owner]
    gaps = (errors - level).clip(-30, 30)
    gaps -= (np.bincount(owner, gaps) / sizes)[owner]
    slope: Array = ((gaps + 0.05 * level.clip(-100, 100)) * weights[owner])[:, None]
    return slope


def _learn_cards(
    model: MultiplayerModel, trainer: Trainer, rng: Generator, lessons: Array, rate: float
) -> None:
    positions, options = pegging_widths(model.players)
    targets = (_outcomes(model, lessons) - lessons["base"]) / lessons["scale"][:, None]
    # Where a point hardly matters, outcomes are mostly noise in units of what it is worth.
    weights = (lessons["scale"] / 0.012).clip(0, 1)
    for rows in np.array_split(rng.permutation(len(lessons)), len(lessons) // _BATCH + 1):
        owner, option = np.nonzero(np.arange(4) < lessons["size"][rows, None])
        of_options = lessons["options"][rows[owner], option, :options]
        inputs = Inputs(lessons["position"][rows, :positions], of_options, owner)
        slope = partial(_cards_slope, owner, targets[rows[owner], option], weights[rows])
        trainer.step(inputs, slope, rate)


def _learn_throws(model: MultiplayerModel, trainer: Trainer, played: Practice, rate: float) -> None:
    """Teach the throw's net only what the play adds, since the rest is worked out."""
    targets = []
    for place, throws in enumerate(played.throws):
        needs = np.roll(played.needs - played.pegs, -place, 1)
        show = played.shows[:, place, None]
        outcome = model.from_show.chance(np.full(len(needs), place), needs, show, 0 * show)[:, 0]
        targets.append(((outcome - throws.base) / throws.scale).clip(-25, 25))
    for rows in np.array_split(np.arange(_DEALS), model.players * _DEALS // (2 * _BATCH)):
        positions = np.vstack([each.inputs.positions[rows] for each in played.throws])
        options = np.vstack([each.inputs.options[rows] for each in played.throws])
        wanted = np.concatenate([each[rows] for each in targets])[:, None]
        inputs = Inputs(positions, options, np.arange(len(wanted)))
        trainer.step(inputs, partial(np.add, -wanted), rate)


class _BeliefFitter:
    """This fits the logarithms of the belief's odds by maximum likelihood, with AdaGrad."""

    def __init__(self, odds: Mapping[str, Array]) -> None:
        self._logs = {name: np.log(odds[name].astype(float)) for name in belief.SHAPES}
        self._squares = {name: np.full(shape, 10.0) for name, shape in belief.SHAPES.items()}

    @property
    def odds(self) -> dict[str, Array]:
        return {name: np.exp(logs).astype(np.float32) for name, logs in self._logs.items()}

    def learn(self, model: MultiplayerModel, lessons: Array) -> None:
        others = model.players - 1
        places = (lessons["seat"][:, None] + 1 + np.arange(others)) % model.players
        seen = belief.Evidence(places, lessons["floor"][:, :others], lessons["turns"][:, :others])
        cards = lessons["held"][:, :others, None] >> np.arange(52, dtype=np.uint64) & np.uint64(1)
        held = cards.reshape(len(lessons), others, 13, 4).sum(3).astype(float)
        expected = belief.believe(model.exact, self.odds, seen, lessons["unseen"])
        slope = (held - held.sum(2, keepdims=True) * expected)[:, :, None]
        rows, points = belief.factors_of(model.exact, seen)
        for name, cells in ("by_rank", 13 * rows[..., None] + np.arange(13)), ("by_points", points):
            logs = self._logs[name]
            slopes = np.broadcast_to(slope, cells.shape).ravel()
            gradient = np.bincount(cells.ravel(), slopes, logs.size).reshape(logs.shape)
            gradient[0] = 0  # a turn that has not come says nothing
            self._squares[name] += gradient**2
            logs += 0.1 * gradient / np.sqrt(self._squares[name])


def _calibration(compiled: CompiledChampion, rules: Rules, seed: int, games: int) -> Array:
    """Fit Platt scaling: a logistic regression of whole games' results on the chances stated."""
    chances = []
    won = []
    for number in range(games):
        game = FastGame(rules, f"training {seed} {number}")
        sides = []
        while game.winner is None:
            (judged,) = compiled.judge((game.view(game.turn),))
            assert judged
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
        fitted = sigmoid(design @ fit)
        curvature = design.T * (fitted * (1 - fitted)) @ design
        fit += np.linalg.solve(curvature, design.T @ (won - fitted))
    return fit


def _twin_of(habits: Habits, model: MultiplayerModel) -> CompiledChampion:
    return CompiledChampion(habits, lambda players: model)


def _layers(trainers: Mapping[str, Trainer]) -> dict[str, Array]:
    return {
        f"{name}{layer}": weights
        for name, trainer in trainers.items()
        for layer, weights in enumerate(trainer.net.weights)
    }


def _learn_by_itself(habits: Habits, players: int, rng: Generator, passes: int) -> dict[str, Array]:
    counts = _first_counts(players)
    believer = _BeliefFitter({name: np.ones(shape) for name, shape in belief.SHAPES.items()})
    pegging = new_trainer(rng, *pegging_widths(players), 1)
    throwing = new_trainer(rng, *throwing_widths(players), 1)
    for number in range(passes):
        if number % _RETABLE == 0 or number in (1, 10):
            tables = _tables_of(counts)
            model = MultiplayerModel(habits.model, tables | believer.odds, np.float32)
            counts = {name: count * 0.85 for name, count in counts.items()}  # clumsy play fades
        model.pegging = pegging.net
        model.throwing = throwing.net
        model.odds = believer.odds
        played = practise(_twin_of(habits, model), model, rng, _DEALS)
        rate = 0.0015 * (1.003 - number / passes)
        _learn_cards(model, pegging, rng, played.lessons, rate)
        _learn_throws(model, throwing, played, rate)
        believer.learn(model, played.lessons[:_FOR_BELIEF])
        _count(counts, played)
    return tables | believer.odds | _layers({"pegging": pegging, "throwing": throwing})


def _learn_in_company(
    habits: Habits, tables: dict[str, Array], rng: Generator, passes: int
) -> dict[str, Array]:
    """Go on training against other styles, since what beats champion alone may beat nobody else."""
    model = MultiplayerModel(habits.model, tables, np.float32)
    believer = _BeliefFitter(tables)
    pegging = trainer_of(model.pegging)
    for number in range(passes):
        model.odds = believer.odds
        lessons = practise_in_company(_twin_of(habits, model), model, rng, 2 * _DEALS)
        _learn_cards(model, pegging, rng, lessons, 0.0007 * (1.003 - number / passes))
        believer.learn(model, lessons[:_FOR_BELIEF])
    return tables | believer.odds | _layers({"pegging": pegging})


def train_multiplayer(
    habits: Habits, players: int, seed: int, passes: tuple[int, int], games: int
) -> dict[str, Array]:
    """Learn for so many passes by itself and in company, and fit the stated chances to games."""
    rng = np.random.default_rng([seed, players])
    tables = _learn_by_itself(habits, players, rng, passes[0])
    tables = _learn_in_company(habits, tables, rng, passes[1])
    compiled = _twin_of(habits, MultiplayerModel(habits.model, tables, np.float64))
    return tables | {"honesty": _calibration(compiled, Rules(players), seed, games)}
