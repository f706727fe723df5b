"""This module plays deals of three or four, in which the compiled champion tries every card."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bots.champion.compiled.binding import CompiledChampion
from bots.champion.model import TARGET
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.throws import KEEPS, shows_of, throw_choices
from bots.champion.net import Array, Inputs
from bots.champion.rollouts.compiled_player import CompiledPlayer
from bots.champion.rollouts.layout import ENDING, EXERCISE, PRACTISED

_SIMPLE = 0.8  # the chance that another side is a club player, in company


class Throws(NamedTuple):
    """This holds one seat's throw in each deal."""

    inputs: Inputs  # of the option that was taken
    base: Array  # its chance with the starter that was cut, and a usual play and crib
    scale: Array


class Practice(NamedTuple):
    """This holds the results of some deals, indexed by deal and then by place or by side."""

    needs: Array  # before the deal
    thrown: Array  # a rank
    pegs: Array  # by side, with heels
    shows: Array
    crib: Array
    throws: list[Throws]  # by place
    lessons: Array  # a `PRACTISED` for each choice of cards


def _some_needs(rng: Generator, deals: int, sides: int) -> Array:
    """Return needs as games pass through them, with more than their share of close endings."""
    made = rng.uniform(0, TARGET, (deals, 1))
    needs = np.abs(TARGET - made + rng.normal(0, 3 + 0.08 * made, (deals, sides)))
    late = rng.random(deals) < 0.3
    needs[late] = rng.uniform(0, 27, (late.sum(), sides))
    return np.ceil(needs).clip(1, TARGET).astype(np.intp)


def _noise(rng: Generator, *shape: int) -> Array:
    """Return noise in points for each option, so that the best is not always taken."""
    heat = np.where(rng.random((*shape[:-1], 1)) < 0.15, 1.2, 0.1)
    noise: Array = heat * rng.gumbel(size=shape)
    return noise


def _bits(cards: Array) -> Array:
    bits: Array = np.uint64(1) << cards.astype(np.uint64)
    return bits


def _deal(rng: Generator, model: MultiplayerModel, deals: int) -> tuple[Array, Array, Array]:
    """Return each deal's `EXERCISE` before the throws, with its needs and its shuffled deck."""
    players = model.players
    needs = _some_needs(rng, deals, model.sides)
    deck = rng.permuted(np.tile(np.arange(52), (deals, 1)), axis=1)
    exercises = np.zeros(deals, EXERCISE)
    worlds = exercises["world"]
    worlds["hands"][:, :players] = _bits(deck[:, : 5 * players]).reshape(deals, players, 5).sum(2)
    worlds["starter"] = _bits(deck[:, -1])
    worlds["extra"] = _bits(deck[:, -2]) if players == 3 else 0
    exercises["scores"][:, :players] = TARGET - needs[:, np.arange(players) % model.sides]
    exercises["noise"] = _noise(rng, deals, 16, 4)
    return exercises, needs, deck


def practise_in_company(
    compiled: CompiledChampion, model: MultiplayerModel, rng: Generator, deals: int
) -> Array:
    """Return the `PRACTISED` choices of deals in which most other sides are club players."""
    exercises, _, _ = _deal(rng, model, deals)
    is_simple = rng.random((deals, model.sides)) < _SIMPLE
    is_simple[np.arange(deals), rng.integers(model.sides, size=deals)] = False
    seats = np.arange(model.players)
    exercises["simple"] = is_simple[:, seats % model.sides] @ (1 << seats)
    lessons, _ = CompiledPlayer(compiled).practise(model.players, exercises.tobytes())
    return np.frombuffer(lessons, PRACTISED)


def practise(
    compiled: CompiledChampion, model: MultiplayerModel, rng: Generator, deals: int
) -> Practice:
    """Play so many deals against itself, on a compiled champion that has the model's tables."""
    players = model.players
    every = np.arange(deals)
    exercises, needs, deck = _deal(rng, model, deals)
    cards = np.sort(deck[:, : 5 * players].reshape(deals, players, 5))
    starter = deck[:, -1]
    extra = deck[:, -2]
    thrown, shows = np.empty((2, deals, players), np.intp)
    throws = []
    for place in range(players):
        own_needs = np.roll(needs, -place, 1)
        throwing = throw_choices(model, np.full(deals, place), own_needs, cards[:, place])
        choices = throwing.choices
        scale = choices.scale[::5]
        merits = choices.chances(model.throwing) + scale[:, None] * _noise(rng, deals, 5)
        slot = merits.argmax(1)
        thrown[:, place] = cards[every, place, slot]
        kept = np.take_along_axis(cards[:, place], KEEPS[slot], 1)
        shows[:, place] = shows_of(model.exact, kept, starter)
        taken = Inputs(choices.inputs.positions, choices.inputs.options[5 * every + slot], every)
        throws.append(Throws(taken, throwing.by_show[every, shows[:, place]], scale))

    exercises["world"]["thrown"][:, :players] = _bits(thrown)
    lessons, endings = CompiledPlayer(compiled).practise(players, exercises.tobytes())
    pegged = np.frombuffer(endings, ENDING)["pegged"][:, :players].astype(np.intp)
    pegs = pegged.reshape(deals, -1, model.sides).sum(1)
    crib = shows_of(model.exact, np.column_stack([thrown, extra])[:, :4], starter, crib=True)
    return Practice(
        needs, thrown // 4, pegs, shows, crib, throws, np.frombuffer(lessons, PRACTISED)
    )
