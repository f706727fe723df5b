"""Thousands of deals of three or four at once. A test holds it to the referee, card by card."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bots.champion.model import COUNT_POINTS, JACK, NONE, VALUES, Model
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.plays import ONE_HOT, Positions, fitting, play_choices
from bots.champion.multiplayer.stakes import Choices
from bots.champion.multiplayer.throws import KEEPS, shows_of, throw_choices
from bots.champion.net import Array, Net


class Tables:
    """Arrays are indexed by deal, and then by place or by side."""

    def __init__(self, exact: Model, needs: Array, cards: Array, slots: Array, rest: Array) -> None:
        """Each seat throws from its `cards`. `rest` is the starter, and any card for the crib."""
        size, self.players, _ = cards.shape
        self.exact, self.sides, self.starter = exact, needs.shape[1], rest[:, 0]
        kept = np.take_along_axis(cards, KEEPS[slots], 2)
        self.thrown = np.take_along_axis(cards, slots[..., None], 2)[..., 0]
        self.shows = shows_of(exact, kept, self.starter[:, None])
        self.crib = shows_of(
            exact, np.hstack([self.thrown, rest[:, 1:]])[:, :4], self.starter, True
        )
        self.hands, self.needs = kept // 4, needs.copy()
        self.needs[:, -1] -= 2 * (self.starter // 4 == JACK)
        self.own = 4 - (ONE_HOT[cards // 4].sum(2) + ONE_HOT[rest[:, :1] // 4]).astype(np.int8)
        self.played = np.zeros((size, self.players, 13), np.int8)
        self.floor = np.zeros((size, self.players), np.int8)
        self.turn, self.tail, self.count = np.zeros((3, size), np.intp)
        self.pile = np.full((size, 3), NONE)

    def going(self) -> Array:
        return np.flatnonzero((self.needs > 0).all(1) & (self.hands != NONE).any((1, 2)))

    def needs_from(self, rows: Array, place: Array) -> Array:
        sides = (place[:, None] + np.arange(self.sides)) % self.sides
        return np.take_along_axis(self.needs[rows], sides, 1)

    def positions(self, rows: Array) -> Positions:
        turn = self.turn[rows]
        round_from = rows[:, None], (turn[:, None] + np.arange(self.players)) % self.players
        played = self.played[round_from]
        return Positions(
            turn,
            self.needs_from(rows, turn),
            self.shows[rows, turn],
            self.hands[rows, turn],
            self.own[rows, turn] - played[:, 1:].sum(1, dtype=np.int8),
            played,
            self.floor[round_from],
            self.tail[rows],
            self.count[rows],
            self.pile[rows],
        )

    def play(self, rows: Array, slots: Array) -> None:
        turn, tail, count = self.turn[rows], self.tail[rows], self.count[rows]
        rank = self.hands[rows, turn, slots]
        self.hands[rows, turn, slots] = NONE
        self.played[rows, turn, rank] += 1
        points = self.exact.tail_points[tail, rank] + COUNT_POINTS[count, rank]
        count = count + VALUES[rank]
        seats = (turn[:, None] + 1 + np.arange(self.players)) % self.players
        lowest = reduce(np.minimum, np.moveaxis(self.hands[rows[:, None], seats], 2, 0))
        fits, holds = VALUES[lowest] <= 31 - count[:, None], lowest != NONE
        says_go = holds & ~np.logical_or.accumulate(fits, 1)
        floor = self.floor[rows[:, None], seats]
        self.floor[rows[:, None], seats] = np.maximum(floor, says_go * (31 - count[:, None]))
        goes_on = fits.any(1)
        self.needs[rows, turn % self.sides] -= points + (~goes_on & (count < 31))
        following = np.where(goes_on, fits.argmax(1), holds.argmax(1))
        self.turn[rows] = seats[np.arange(len(rows)), following]
        self.tail[rows], self.count[rows] = (
            self.exact.next_tail[tail, rank] * goes_on,
            count * goes_on,
        )
        pile = np.column_stack([rank, self.pile[rows, :2]])
        self.pile[rows] = np.where(goes_on[:, None], pile, NONE)

    def show(self) -> None:
        for place, points in (*enumerate(self.shows.T), (self.players - 1, self.crib)):
            self.needs[:, place % self.sides] -= points * (self.needs > 0).all(1)


class Decisions(NamedTuple):
    """Those made at one turn, in some of the deals."""

    rows: Array
    place: Array
    positions: Array  # features
    options: Array  # of the one that was chosen
    base: Array
    scale: Array
    chosen: Array  # its estimated chance
    best: Array


def _decide(
    rng: Generator, net: Net, choices: Choices, rows: Array, place: Array, oddness: float
) -> tuple[Array, Decisions]:
    """Now and then it takes another option than the best, to learn what that is worth."""
    chances, owner = choices.chances(net), choices.inputs.owner
    index = np.zeros(chances.shape, np.intp)
    index[owner, choices.slot] = np.arange(len(owner))
    heat = oddness * np.where(rng.random((len(rows), 1)) < 0.15, 1.2, 0.06)
    noise = heat * rng.gumbel(size=chances.shape) * choices.scale[index]
    slots = np.where(chances == -1, -np.inf, chances + noise).argmax(1)
    taken = index[np.arange(len(rows)), slots]
    features = choices.inputs.positions, choices.inputs.options[taken]
    values = (
        np.where(c == 3, 1, c) for c in (chances[np.arange(len(rows)), slots], chances.max(1))
    )
    return slots, Decisions(
        rows, place, *features, choices.base[taken], choices.scale[taken], *values
    )


def play_deals(
    model: MultiplayerModel, rng: Generator, needs: Array, oddness: float
) -> tuple[Tables, list[Decisions], list[Decisions]]:
    """Up to the show. Gives the tables, the throws and the plays.

    A throw's `base` is given for the starter that was cut, and without the crib, so that what is
    left for the net to learn is the pegging alone.
    """
    size, players = len(needs), model.players
    deck = rng.permuted(np.tile(np.arange(52), (size, 1)), axis=1)
    cards, every = np.sort(deck[:, : 5 * players].reshape(size, players, 5)), np.arange(size)
    slots, throws, by_shows = np.empty((size, players), np.intp), [], []
    for seat in range(players):
        place = np.full(size, seat)
        throwing = throw_choices(model, place, np.roll(needs, -seat, 1), cards[:, seat])
        slots[:, seat], made = _decide(rng, model.throwing, throwing.choices, every, place, oddness)
        throws.append(made)
        by_shows.append(throwing.by_show)
    tables = Tables(model.exact, needs, cards, slots, deck[:, -2:])
    for seat, by_show in enumerate(by_shows):
        throws[seat] = throws[seat]._replace(base=by_show[every, tables.shows[:, seat]])
    plays = []
    while len(rows := tables.going()):
        fits = fitting(tables.hands[rows, tables.turn[rows]], tables.count[rows])
        chosen, choosing = fits.argmax(1), fits.sum(1) > 1
        if choosing.any():
            at = tables.positions(rows[choosing])
            choices = play_choices(model, at)
            chosen[choosing], made = _decide(
                rng, model.pegging, choices, rows[choosing], at.place, oddness
            )
            plays.append(made)
        tables.play(rows, chosen)
    return tables, throws, plays
