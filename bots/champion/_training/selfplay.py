"""This module plays the champion against itself, and records what each deal teaches."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bots.champion import plays as v
from bots.champion._training.lookahead import Lines, advance, opening, play_out
from bots.champion.model import BOARD, JACK, SHOWS, TARGET, Model, after_show
from bots.champion.net import Array
from bots.champion.throws import KEEPS, THROWS, weigh_throws
from referee.cribbage import DECK, show_points

_ODD_THROWS = 0.12  # these and the odd plays keep it ready for opponents unlike itself
_ODD_PLAYS = 0.08
_PLAY_NOISE = 0.12  # points


class Deals(NamedTuple):
    """This holds some deals, indexed by deal and then by role. Cards are ranks."""

    scores: Array  # before heels
    kept: Array
    thrown: Array
    starter: Array
    shows: Array
    crib: Array
    best: Array  # the throw was the champion's first choice

    def after_heels(self) -> Array:
        scores: Array = self.scores + np.outer(self.starter == JACK, (0, 2))
        return scores


class Lessons(NamedTuple):
    """This holds decisions, and for each of their options the chance that it led to."""

    views: Array
    outcomes: Array  # [view, slot]


def _some_scores(rng: Generator, size: int) -> Array:
    """Return scores as games pass through them, with more than their share of close endings."""
    pone = rng.uniform(0, TARGET, size)
    dealer = pone + rng.normal(-2, 6 + 0.12 * pone)
    scores = np.abs(np.column_stack([pone, dealer]))
    kind = rng.random(size)
    late = (kind < 0.25) | (scores[:, 1] >= TARGET)
    scores[late] = TARGET - rng.uniform(0, 30, (late.sum(), 2))
    scores[kind < 0.08] = TARGET - rng.uniform(0, (14, 9), ((kind < 0.08).sum(), 2))
    return np.minimum(scores.astype(np.intp), TARGET - 1)


def deal(model: Model, rng: Generator, decks: int) -> Deals:
    """Deal and throw.

    A deck makes four hands for each role, and so sixteen deals for eight throws.
    """
    scores = _some_scores(rng, decks)
    shuffled = rng.permuted(np.tile(np.arange(52), (decks, 1)), axis=1)
    hands = np.sort(shuffled[:, :48].reshape(decks, 2, 4, 6))
    deck, *pairing = np.indices((decks, 4, 4)).reshape(3, -1)
    size = len(deck)
    cards = np.stack([hands[deck, role, pairing[role]] for role in (0, 1)], 1)
    choice = np.empty((size, 2), np.intp)
    best = np.empty((size, 2), bool)
    for role in (0, 1):
        own_first = np.repeat(scores[:, ::-1] if role else scores, 4, 0)
        held = hands[:, role].reshape(-1, 6)
        chance = np.concatenate(
            [
                weigh_throws(model, role, own_first[at : at + 16], held[at : at + 16]).chance
                for at in range(0, len(held), 16)
            ]
        )[deck * 4 + pairing[role]]
        noise = rng.gumbel(size=chance.shape) * chance.std(1, keepdims=True) * 0.6
        choice[:, role] = (chance + noise * (rng.random((size, 1)) < _ODD_THROWS)).argmax(1)
        best[:, role] = choice[:, role] == chance.argmax(1)

    kept, thrown = (np.take_along_axis(cards, part[choice], 2) for part in (KEEPS, THROWS))
    cuts = rng.random((size, 52))
    np.put_along_axis(cuts, cards.reshape(size, 12), -1, 1)
    starter = cuts.argmax(1)
    names = np.array(DECK)
    fours = names[np.concatenate([kept, thrown.reshape(size, 1, 4)], 1)].tolist()
    shows = np.array(
        [
            (show_points(pone, cut), show_points(dealer, cut), show_points(crib, cut, True))
            for (pone, dealer, crib), cut in zip(fours, names[starter].tolist(), strict=True)
        ]
    )
    deals = Deals(
        scores[deck], kept // 4, thrown // 4, starter // 4, shows[:, :2], shows[:, 2], best
    )
    return Deals(*(part[deals.after_heels()[:, 1] < TARGET] for part in deals))


def _outcomes(model: Model, views: Array, ends: Array, shows: Array) -> Array:
    """Return the viewer's chance after a play that ended on `ends`, averaged over cribs."""
    role = views[:, v.ROLE]
    cribs = model.cribs[role, views[:, v.THROWN_LOW], views[:, v.THROWN_HIGH], views[:, v.STARTER]]
    pone, dealer = np.minimum(ends + shows, BOARD - SHOWS).T
    after = after_show(model.wins)[pone[:, None], dealer[:, None] + np.arange(SHOWS)]
    chance = np.where(ends[:, 1] >= TARGET, 0, (after * cribs).sum(1))
    return np.where(role, 1 - chance, chance)


def play(model: Model, rng: Generator, deals: Deals) -> tuple[Lessons, Array]:
    """Try every option of every decision on the same hidden cards, each played to the end.

    Also gives the scores after each card of each deal, with both at their best throughout.
    """
    lines = opening(deals.after_heels(), deals.kept, deals.thrown, deals.starter, deals.shows)
    rows = np.arange(len(deals.starter))
    decisions: list[Array] = []
    branches = []
    branch_deals = []
    best_branch = rows
    while len(rows):
        fits = v.choices(lines.mover)
        slots = fits.argmax(1)
        choosing = np.flatnonzero((fits.sum(1) > 1) | (not decisions))
        if len(choosing):
            options = v.list_options(model, lines.mover[choosing])
            merits = v.merits(options, model.pegging(options.inputs))
            if not decisions:
                best_branch = np.flatnonzero(options.slot == merits.argmax(1)[options.inputs.owner])
            heat = np.where(rng.random((len(choosing), 1)) < _ODD_PLAYS, 3, _PLAY_NOISE)
            slots[choosing] = (merits + heat * rng.gumbel(size=merits.shape)).argmax(1)
            parents = choosing[options.inputs.owner]
            decisions.append(lines.mover[choosing])
            branches.append(advance(model, lines.only(parents), options.slot))
            branch_deals.append(rows[parents])
        lines = advance(model, lines, slots)
        going = ~lines.over()
        lines = lines.only(going)
        rows = rows[going]

    views = np.concatenate(decisions)
    trails = play_out(model, Lines(*map(np.concatenate, zip(*branches, strict=True))))
    owner, slot = np.nonzero(v.choices(views))
    outcomes = np.zeros((len(views), 4), np.float32)
    shows = deals.shows[np.concatenate(branch_deals)]
    outcomes[owner, slot] = _outcomes(model, views[owner], trails[:, -1], shows)
    return Lessons(views, outcomes), trails[best_branch]
