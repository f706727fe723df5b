"""Learning to play with three or four, by self-play and Q(lambda)."""

import itertools
from functools import partial

import numpy as np
from numpy.random import Generator

from bots.champion._training.learning import Trainer, new_trainer
from bots.champion._training.multiplayer_games import Decisions, Tables, play_deals
from bots.champion.model import TARGET, Model
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.plays import play_choices
from bots.champion.multiplayer.race import MOST_SHOW
from bots.champion.multiplayer.throws import throw_choices
from bots.champion.net import Array, Inputs, sigmoid, softly_clipped
from referee.cribbage import Rules

_DEALS = 1024  # in a pass
_RETABLE = 100  # passes
_LAMBDA = 0.6
_BATCH = 512


def _some_needs(rng: Generator, sides: int) -> Array:
    """As games pass through them, with more than their share of close endings."""
    made = rng.uniform(0, TARGET, (_DEALS, 1))
    needs = np.abs(TARGET - made + rng.normal(0, 3 + 0.08 * made, (_DEALS, sides)))
    late = rng.random(_DEALS) < 0.2
    needs[late] = rng.uniform(0, 25, (late.sum(), sides))
    return np.ceil(needs).clip(1, TARGET).astype(np.intp)


def _count(counts: dict[str, Array], needs: Array, tables: Tables) -> None:
    """Only deals far from the end count, since those are played to their last card."""
    usual = needs.min(1) > 28
    pegs = (needs - tables.needs)[usual].clip(0, MOST_SHOW)
    np.add.at(counts["pegs"], (np.arange(tables.sides), pegs), 1)
    np.add.at(counts["hand"], tables.shows[usual], 1)
    np.add.at(counts["crib"], tables.crib[usual], 1)
    thrown = np.arange(tables.players), tables.thrown[usual] // 4
    np.add.at(counts["throws"], thrown, 1)
    np.add.at(counts["cribs_made"], thrown, tables.crib[usual, None])


def _tables_of(counts: dict[str, Array]) -> dict[str, Array]:
    tables = {n: counts[n] / counts[n].sum(-1, keepdims=True) for n in ("pegs", "hand", "crib")}
    mean = tables["crib"] @ np.arange(MOST_SHOW + 1)
    worth = (counts["cribs_made"] + mean) / (counts["throws"] + 1) - mean
    return tables | {"thrown_worth": worth, "honesty": np.array([1.0, 0.0])}


def _first_counts(players: int) -> dict[str, Array]:
    guess, sides = 0.8 ** np.arange(MOST_SHOW + 1), Rules(players).sides
    counts = {"pegs": np.tile(guess**2, (sides, 1)), "hand": guess.copy(), "crib": guess.copy()}
    return counts | {name: np.zeros((players, 13)) for name in ("throws", "cribs_made")}


def _first_trainers(rng: Generator, model: MultiplayerModel) -> dict[str, Trainer]:
    needs, cards = (
        np.full((1, model.sides), TARGET),
        np.arange(20).reshape(1, 4, 5)[:, : model.players],
    )
    first = np.zeros(1, np.intp)
    tables = Tables(model.exact, needs, cards, cards[..., 0] * 0, np.array([[50, 51]]))
    return {
        "pegging": new_trainer(rng, play_choices(model, tables.positions(first)).inputs, 1),
        "throwing": new_trainer(
            rng, throw_choices(model, first, needs, cards[:, 0]).choices.inputs, 1
        ),
    }


def _outcomes(model: MultiplayerModel, tables: Tables) -> Array:
    """[deal, place]: each seat's chance when the play has ended, knowing only its own show."""
    rows, found = np.arange(len(tables.needs)), []
    for seat in range(model.players):
        place, show = np.full(len(rows), seat), tables.shows[:, seat, None]
        found.append(model.from_show.chance(place, tables.needs_from(rows, place), show, show * 0))
    return np.hstack(found)


def _learn(
    trainer: Trainer, rng: Generator, turns: list[Decisions], to_come: Array, rate: float
) -> None:
    """Going back through the turns, `to_come` is each seat's return from its next decision on."""
    lessons = []
    for turn in reversed(turns):
        outcome, open_ = to_come[turn.rows, turn.place], turn.scale > 0
        target = ((outcome - turn.base)[open_] / turn.scale[open_]).clip(-25, 25)
        lessons.append((turn.positions[open_], turn.options[open_], target))
        to_come[turn.rows, turn.place] = turn.best + _LAMBDA * (outcome - turn.chosen)
    positions, options, targets = map(np.concatenate, zip(*lessons, strict=True))
    for rows in np.array_split(rng.permutation(len(targets)), len(targets) // _BATCH + 1):
        inputs = Inputs(positions[rows], options[rows], np.arange(len(rows)))
        trainer.step(inputs, partial(np.add, -targets[rows, None]), rate)


def _honesty(model: MultiplayerModel, rng: Generator, games: int) -> Array:
    """Platt scaling: a logistic regression of whole games' results on the chances stated."""
    needs, alive = np.full((games, model.sides), TARGET), np.arange(games)
    winners, said = np.zeros(games, np.intp), []
    for deal in itertools.count():
        tables, throws, plays = play_deals(model, rng, needs, oddness=0)
        said += [(alive[t.rows], (t.place + deal) % model.sides, t.best) for t in throws + plays]
        tables.show()
        over = (tables.needs <= 0).any(1)
        winners[alive[over]] = (tables.needs[over].argmin(1) + deal) % model.sides
        needs, alive = np.roll(tables.needs[~over], -1, 1), alive[~over]
        if not len(alive):
            break
    game, side, chance = map(np.concatenate, zip(*said, strict=True))
    chance = softly_clipped(chance)
    design = np.column_stack([np.log(chance / (1 - chance)), np.ones(len(chance))])
    fit = np.array([1.0, 0.0])
    for _ in range(8):  # Newton's method
        fitted = sigmoid(design @ fit)
        curvature = design.T * (fitted * (1 - fitted)) @ design
        fit += np.linalg.solve(curvature, design.T @ ((winners[game] == side) - fitted))
    return fit


def train_multiplayer(
    exact: Model, players: int, seed: int, passes: int, games: int
) -> dict[str, Array]:
    rng, counts = np.random.default_rng([seed, players]), _first_counts(players)
    model = MultiplayerModel(exact, tables := _tables_of(counts), np.float32)
    trainers = _first_trainers(rng, model)
    for number in range(passes):
        if number % _RETABLE == 0 or number in (1, 10):
            model = MultiplayerModel(exact, tables := _tables_of(counts), np.float32)
            counts = {name: count * 0.85 for name, count in counts.items()}  # clumsy play fades
        model.pegging, model.throwing = trainers["pegging"].net, trainers["throwing"].net
        needs, rate = _some_needs(rng, model.sides), 0.0015 * (1.005 - number / passes)
        played, throws, plays = play_deals(model, rng, needs, oddness=1)
        to_come = _outcomes(model, played)
        _learn(trainers["pegging"], rng, plays, to_come, rate)
        _learn(trainers["throwing"], rng, throws, to_come, rate)
        _count(counts, needs, played)
    tables |= {
        f"{name}{n}": w for name in trainers for n, w in enumerate(trainers[name].net.weights)
    }
    tables["honesty"] = _honesty(MultiplayerModel(exact, tables, np.float32), rng, games)
    return tables
