"""This module loads what the champion has learned, and the tables that follow from it.

Ranks run from 0 (ace) to 12, and 13 is no card. Role 0 is pone and role 1 the dealer.
Scores are those of a game to 121.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from bots.champion.net import Array, Net

FILE = Path(__file__).with_name("model.npz")
TARGET = 121
BOARD = 176  # a table of scores runs this far, so that a show can overshoot the target
SHOWS = 25  # a distribution of shows covers 0 to 24, and the last takes in 28 and 29
NONE = 13
JACK = 10
VALUES = np.array([*range(1, 11), 10, 10, 10, 99], np.int16)

_totals = np.arange(42)[:, None] + VALUES
# By count and rank: points for fifteen and 31, or far below zero if the card does not fit.
COUNT_POINTS = np.where(_totals > 31, -99, 2 * np.isin(_totals, (15, 31))).astype(np.int8)


def after_show(wins: Array) -> Array:
    """Return pone's chance by both scores after the show, in which pone counts first."""
    table = np.zeros((BOARD, BOARD), np.float32)
    table[:TARGET, :TARGET] = 1 - wins.T
    table[TARGET:] = 1
    return table


def _adding(shares: Array) -> Array:
    """Return the matrix that averages a table over points that are distributed as `shares`."""
    matrix = np.zeros((BOARD, BOARD))
    scores = np.arange(BOARD)
    for points, share in enumerate(shares):
        matrix[scores, np.minimum(scores + points, BOARD - 1)] += share
    return matrix


def net_of(data: Mapping[str, Array], name: str, precision: type) -> Net:
    """Load a net, whose layers are stored as `name0`, `name1` and so on."""
    return Net([data[key].astype(precision) for key in sorted(data) if key.startswith(name)])


class Model:
    def __init__(self, data: Mapping[str, Array], precision: type = np.float32) -> None:
        self.precision = precision  # singles are quicker to train with
        # Exact, from the referee's scoring.
        self.show = data["show"]  # [four ranks, starter]
        self.next_tail = data["next_tail"]  # [tail, rank]: a tail is what of a pile can yet score
        self.tail_points = data["tail_points"]  # [tail, rank]
        # From self-play.
        self.wins = data["wins"]  # [pone's score, dealer's]: pone's chance before the deal
        self.hands = data["hands"]  # [role, starter, show]: how likely each show is
        self.cribs = data["cribs"]  # [role, thrown, thrown, starter, show]
        # [role, thrown, thrown, rank kept]: what holding that rank adds to the crib's mean
        self.crib_shift: Array = data["crib_shift"].astype(precision)
        self.any_crib = data["any_crib"]  # [starter, show]
        # [role, three ranks played, rank]: the odds that it is held
        self.keep_odds: Array = data["keep_odds"].astype(precision)
        # [role, three ranks played, starter]: the mean show
        self.likely_show: Array = data["likely_show"].astype(precision)
        self.pegging = net_of(data, "pegging", precision)
        self.forecast = net_of(data, "forecast", precision)

        self.hand_mean, self.crib_mean, self.any_crib_mean = (
            (shares @ np.arange(SHOWS, dtype=float)).astype(np.float32).astype(precision)
            for shares in (self.hands, self.cribs, self.any_crib)
        )

        # A seat's chance by [role, starter, own score with own show, other score without].
        pone = after_show(self.wins)
        self.before_their_show = np.empty((2, 13, BOARD, BOARD), np.float32)
        self.before_crib_too = np.empty_like(self.before_their_show)
        for starter in range(13):
            crib = _adding(self.any_crib[starter])
            as_pone = pone @ _adding(self.hands[1, starter]).T
            as_dealer = (1 - pone.T) @ _adding(self.hands[0, starter]).T
            self.before_their_show[:, starter] = as_pone, as_dealer
            self.before_crib_too[:, starter] = as_pone @ crib.T, crib @ as_dealer


@cache
def trained() -> Model:
    with np.load(FILE, allow_pickle=False) as data:
        # BLAS rounds differently for each processor and size of batch. Working in doubles and
        # rounding what is found hides that, so that a move depends on neither.
        return Model(data, np.float64)
