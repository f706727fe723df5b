"""This module weighs each throw from five cards: the show, the crib, and a net for the pegging."""

from typing import NamedTuple

import numpy as np

from bots.champion.model import JACK, VALUES, Model
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.plays import ONE_HOT
from bots.champion.multiplayer.race import MOST_SHOW
from bots.champion.multiplayer.stakes import Choices, stakes_of
from bots.champion.net import Array, Inputs, columns

KEEPS = np.array([[card for card in range(5) if card != thrown] for thrown in range(5)])
_SHOWS = np.arange(MOST_SHOW + 1)


def shows_of(exact: Model, kept: Array, starter: Array, crib: bool = False) -> Array:
    """Score hands.

    The last axis of `kept` is four places in the deck, and the rest go with `starter`.
    """
    ranks = np.moveaxis(kept // 4, -1, 0)
    suits = np.moveaxis(kept % 4, -1, 0)
    flush = (suits == suits[0]).all(0)
    follows = suits[0] == starter % 4
    nobs = sum(
        (rank == JACK) & (suit == starter % 4) for rank, suit in zip(ranks, suits, strict=True)
    )
    points: Array = flush * np.where(follows, 5, 0 if crib else 4) + nobs
    return points + np.asarray(exact.show[(*ranks, starter // 4)], np.intp)


class Throwing(NamedTuple):
    choices: Choices
    by_show: Array  # [row, the seat's show]: its chance with a usual play and crib
    crib: Array  # [row, slot]: what the throw adds to that


def throw_choices(model: MultiplayerModel, place: Array, needs: Array, cards: Array) -> Throwing:
    """Describe each throw. `cards` is [row, five places in the deck, in order]."""
    rows = len(place)
    each = np.arange(len(place))
    none = np.zeros((1, 1), np.intp)
    in_deck = np.ones((rows, 52), bool)
    in_deck[each[:, None], cards] = False
    starters = np.nonzero(in_deck)[1].reshape(rows, 1, -1)
    shows = shows_of(model.exact, cards[:, KEEPS[:, None]], starters)
    by_show = model.from_play.chance(place, needs, _SHOWS[None], none)
    mean_show = shows.mean(2)
    usual = np.rint(mean_show.max(1)).astype(np.intp)
    a_crib_point = model.with_better_crib.chance(place, needs, usual[:, None], none)[:, 0]
    crib = (a_crib_point - by_show[each, usual])[:, None] * model.thrown_worth[
        place[:, None], cards // 4
    ]
    base = by_show[each[:, None, None], shows].mean(2) + crib

    stakes = stakes_of(model.from_play, place, needs, usual, none)
    kept = cards[:, KEEPS].reshape(-1, 4) // 4
    held = ONE_HOT[kept].sum(1)
    short = needs[:, :1, None] - shows
    options = columns(
        ranks=held > 0,
        pairs=held > 1,
        low_cards=held[:, :4].sum(1) / 2,
        total=VALUES[kept].sum(1) / 10 - 2.5,
        neighbours=(held[:, 1:] * held[:, :-1] > 0).sum(1) / 2,
        shows_out=(short <= 0).mean(2).ravel(),
        nearly_shows_out=(short <= 4).mean(2).ravel(),
    )
    owner, slot = np.divmod(np.arange(5 * rows), 5)
    inputs = Inputs(stakes.features, options, owner)
    return Throwing(Choices(inputs, slot, base.ravel(), stakes.scale[owner]), by_show, crib)
