"""What the champion has learned, and the tables that follow from it.

Ranks run from 0 (ace) to 12, and 13 is no card. Role 0 is pone and role 1 the dealer.
Scores are those of a game to 121.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

FILE = Path(__file__).with_name("model.npz")
HABITS = Path(__file__).with_name("search") / "habits.npz"
TARGET = 121
BOARD = 176  # a table of scores runs this far, so that a show can overshoot the target
SHOWS = 25  # a distribution of shows covers 0 to 24, and the last takes in 28 and 29
NONE = 13
JACK = 10
VALUES = np.array([*range(1, 11), 10, 10, 10, 99], np.int16)

_totals = np.arange(42)[:, None] + VALUES
# By count and rank: points for fifteen and 31, or far below zero if the card does not fit.
COUNT_POINTS = np.where(_totals > 31, -99, 2 * np.isin(_totals, (15, 31))).astype(np.int8)


def ints(table: Array) -> "memoryview[int]":
    """Return a table whose cells are plain numbers, in Python and in compiled code alike."""
    return np.ascontiguousarray(table).data


def floats(table: Array, kind: type = np.float32) -> "memoryview[float]":
    """Do as `ints` does, with singles or another kind of float."""
    return cast("memoryview[float]", np.ascontiguousarray(table, kind).data)


def padded(table: Array, width: int) -> Array:
    """Return a table with zeros added to its last axis."""
    return np.pad(table, [(0, 0)] * (table.ndim - 1) + [(0, width - table.shape[-1])])


def after_show(wins: Array) -> Array:
    """Return pone's chance by both scores after the show, in which pone counts first."""
    table = np.zeros((BOARD, BOARD), np.float32)
    table[:TARGET, :TARGET] = 1 - wins.T
    table[TARGET:] = 1
    return table


def _rising(table: Array) -> Array:
    """Return a table of pone's chances in which a point is always a gain, however flat it was."""
    rising = np.minimum.accumulate(np.maximum.accumulate(table, 0), 1).astype(float)
    lead = np.subtract.outer(np.arange(TARGET), np.arange(BOARD))
    rising[:TARGET] += 1e-6 * (0.58 + lead / 310 - rising[:TARGET])
    return rising


def _adding(shares: Array) -> Array:
    """Return the matrix that averages a table over points that are distributed as `shares`."""
    matrix = np.zeros((BOARD, BOARD))
    scores = np.arange(BOARD)
    for points, share in enumerate(shares):
        matrix[scores, np.minimum(scores + points, BOARD - 1)] += share
    return matrix


def layers_of(data: Mapping[str, Array], name: str) -> list[Array]:
    """Return a net's layers, which are stored as `name0`, `name1` and so on."""
    return [data[key] for key in sorted(data) if key.startswith(name)]


class Model:
    """The tables for two players.

    BLAS rounds differently on each processor. Tables are worked out in doubles and then rounded to
    singles, which hides that.
    """

    def __init__(self, data: Mapping[str, Array]) -> None:
        # Exact, from the referee's scoring.
        self.show = data["show"]  # [four ranks, starter]
        self.next_tail = data["next_tail"]  # [tail, rank]: a tail is what of a pile can yet score
        self.tail_points = data["tail_points"]  # [tail, rank]
        # From self-play.
        self.wins = data["wins"]  # [pone's score, dealer's]: pone's chance before the deal
        self.hands = data["hands"]  # [role, starter, show]: how likely each show is
        self.cribs = data["cribs"]  # [role, thrown, thrown, starter, show]
        # [role, thrown, thrown, rank kept]: what holding that rank adds to the crib's mean
        self.crib_shift = data["crib_shift"]
        self.any_crib = data["any_crib"]  # [starter, show]
        self.keep_odds = data["keep_odds"]  # [role, three ranks played, rank]: that it is held
        self.likely_show = data["likely_show"]  # [role, three ranks played, starter]: the mean
        self.pegging = layers_of(data, "pegging")
        self.forecast = layers_of(data, "forecast")

        self.wide_cribs = padded(self.cribs, 28)  # so that shows can be taken four at a time
        self.hand_mean, self.crib_mean, self.any_crib_mean = (
            (shares @ np.arange(SHOWS, dtype=float)).astype(np.float32)
            for shares in (self.hands, self.cribs, self.any_crib)
        )

        # Each of these is a seat's chance, by its role.
        pone = after_show(self.wins)
        rising = _rising(pone)
        self.rising_after_show = np.stack([rising, 1 - rising.T])  # [role, own score, other score]
        # [role, starter, pone's score, dealer's], with only its own show in. The dealer's pegs and
        # crib are added to that, so its score runs further.
        self.before_their_show = np.empty((2, 13, BOARD, BOARD + SHOWS), np.float32)
        # [role, starter, own score with own show, other score without]
        self.before_crib_too = np.empty((2, 13, BOARD, BOARD), np.float32)
        further = np.arange(BOARD + SHOWS).clip(0, BOARD - 1)
        for starter in range(13):
            crib = _adding(self.any_crib[starter])
            as_pone = pone @ _adding(self.hands[1, starter]).T
            as_dealer = (1 - pone.T) @ _adding(self.hands[0, starter]).T
            self.before_their_show[:, starter] = as_pone[:, further], as_dealer.T[:, further]
            self.before_crib_too[:, starter] = as_pone @ crib.T, crib @ as_dealer


@cache
def trained() -> Model:
    with np.load(FILE, allow_pickle=False) as data:
        return Model(data)


@cache
def trained_habits() -> dict[str, Array]:
    """Return what the search expects of the other seat."""
    with np.load(HABITS, allow_pickle=False) as tables:
        return {name: table.astype(np.float32) for name, table in tables.items()}
