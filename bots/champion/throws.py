"""This module gives the winning chance of each of the 15 throws, from whole distributions."""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from bots.champion.model import JACK, TARGET, VALUES, Model
from bots.champion.net import Array, Inputs, columns, softmax
from bots.champion.search.hands import CARDS, FIRST_OF_SIZE
from bots.champion.shows import Prospects, through_the_show

THROWS = np.array(list(combinations(range(6), 2)))
KEEPS = np.array([[card for card in range(6) if card not in pair] for pair in THROWS])

PEGS = 14  # the forecast tells 0 to 13 pegs apart
_NEEDS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 28])
_ONE_HOT = np.eye(13)
_CRIB_FLUSH = 0.04  # five points, as often as three more cards follow the suit of a throw
_THEIR_NOBS = (0.042, 0.026)  # by our role, since the dealer throws more jacks


class Throws(NamedTuple):
    """This holds the figures of some throws, each indexed [hand, throw]."""

    chance: Array
    crib_mean: Array
    pegging: Array  # our mean pegs less theirs, where nobody pegs out
    pegs_out: Array  # the chance that we peg out
    pegged_out: Array  # and that they do


def _features_by_ranks() -> tuple[Array, Array]:
    """Return the features of each four ranks that hold at any score, and each one's row."""
    kept = CARDS[FIRST_OF_SIZE[4] :]
    held = _ONE_HOT[kept].sum(1)
    rows = np.zeros((13,) * 4, np.int16)
    for order in permutations(kept.T):
        rows[order] = np.arange(len(kept))
    return rows, columns(
        ranks=held > 0,
        pairs=held > 1,
        three_of_a_kind=held.max(1) > 2,
        ten_cards=held[:, 9:].sum(1) / 2,
        low_cards=held[:, :4].sum(1) / 2,
        total=VALUES[kept].sum(1) / 10 - 2.5,
        neighbours=(held[:, 1:] * held[:, :-1] > 0).sum(1) / 2,
    )


_ROWS, _FEATURES = _features_by_ranks()


def forecast_inputs(model: Model, role: Array, needs: Array, kept: Array) -> Inputs:
    """Build the net's inputs.

    `needs` is [position, side], and `kept` is [position, option, four ranks].
    """
    owner = np.repeat(np.arange(len(kept)), kept.shape[1])
    ranks = tuple(kept.reshape(-1, 4).T)
    shows = model.show[ranks]
    need = needs[owner, :1]
    positions = columns(
        role=2 * role - 1,
        sides_need_at_most=(needs[:, :, None] <= _NEEDS).reshape(len(needs), -1),
        behind_by=np.clip((needs[:, 0] - needs[:, 1]) / 20, -2, 2),
        needs=needs / 100,
    )
    options = columns(
        of_the_ranks=_FEATURES[_ROWS[ranks]],
        shows_out=(shows >= need).mean(1),
        nearly_shows_out=(shows + 3 >= need).mean(1),
    )
    return Inputs(positions, options, owner)


def forecast_shares(outputs: Array, needs: Array) -> tuple[Array, Array]:
    """Return who pegs out, as [neither, we, they], and if neither does, each side's pegs."""
    ending = outputs[:, :3].copy()
    ending[:, 1:][needs > 24] = -50
    pegs = outputs[:, 3:].reshape(-1, 2, PEGS)
    return softmax(ending), softmax(np.where(np.arange(PEGS) < needs[:, :, None], pegs, -50))


def _plus(shares: Array, points: Array) -> Array:
    """Return a distribution moved up by 0 to 2 points, shared between whole points."""
    moved = np.zeros((*shares.shape[:-1], shares.shape[-1] + 2))
    for step in range(3):
        weight = np.maximum(1 - np.abs(points - step), 0)
        moved[..., step : step + shares.shape[-1]] += shares * weight[..., None]
    return moved


def weigh_throws(
    model: Model, role: int, scores: Array, cards: Array, suitless: Array | None = None
) -> Throws:
    """Weigh each throw.

    `scores` is [hand, own and other side], and `cards` is [hand, six places].

    `suitless` marks the cards whose suits are not known, which make no flush.
    """
    hands = len(cards)
    ranks = cards // 4
    suits = cards % 4
    kept = ranks[:, KEEPS]
    thrown = ranks[:, THROWS]
    starters = (4 - _ONE_HOT[ranks].sum(1)) / 46

    # Suits add a little that hardly depends on the starter's rank, so it rides on the pegs.
    if suitless is not None:
        suits = np.where(suitless, np.arange(4, 10), suits)
    follows = (13 - (suits[:, :, None] == suits[:, None]).sum(2)) / 46
    if suitless is not None:
        follows = np.where(suitless, 12 / 51, follows)
    nobs = follows * (ranks == JACK)
    flush = (suits[:, KEEPS] == suits[:, KEEPS[:, :1]]).all(2)
    hand_extra = nobs[:, KEEPS].sum(2) + flush * follows[:, KEEPS[:, 0]]
    crib_extra = (
        nobs[:, THROWS].sum(2)
        + _THEIR_NOBS[role]
        + _CRIB_FLUSH * (suits[:, THROWS[:, 0]] == suits[:, THROWS[:, 1]])
        + model.crib_shift[role][thrown[..., :1], thrown[..., 1:], kept].sum(2)
    )
    shows = model.show[tuple(np.moveaxis(kept, 2, 0))] + 4 * flush[..., None]
    cribs = model.crib_mean[role][thrown[..., 0], thrown[..., 1]]
    crib_mean = np.einsum("hts,hs->ht", cribs, starters) + crib_extra

    needs = TARGET - scores
    outputs = model.forecast(forecast_inputs(model, np.full(hands, role), needs, kept))
    ending, pegs = forecast_shares(outputs, np.repeat(needs, 15, 0))
    ending = ending.reshape(hands, 15, 3)
    pegs = pegs.reshape(hands, 15, 2, PEGS)

    # `crib_extra` may be negative, so the dealer is lent a point until the show.
    pone_pegs = _plus(pegs[:, :, role], hand_extra * (1 - role))
    dealer_extra = np.clip(crib_extra + hand_extra * role + 1, 0, 2)
    dealer_pegs = _plus(pegs[:, :, 1 - role], dealer_extra)
    start = np.repeat(scores[:, None], 13, 1)
    start[:, JACK, 1 - role] += 2
    ahead = Prospects(start, shows, thrown, pone_pegs, dealer_pegs)
    chance = through_the_show(model.before_their_show[role], model.cribs[role], role, ahead)
    chance = ending[..., :1] * chance + ending[..., 1:2]
    chance[needs[:, 1 - role] <= 2, :, JACK] = role

    pegging = (pegs[:, :, 0] - pegs[:, :, 1]) @ np.arange(PEGS)
    chance = np.einsum("hts,hs->ht", chance, starters).clip(0, 1)
    figures = chance, crib_mean, pegging, ending[..., 1], ending[..., 2]
    return Throws._make(each.astype(np.float32) for each in figures)
