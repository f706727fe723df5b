"""This module goes from the end of the play, through the hands and crib, to a winning chance."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bots.champion.model import SHOWS
from bots.champion.net import Array

_REACH = 48  # the most points of one deal that are told apart


class Prospects(NamedTuple):
    """This holds what each throw of some hands leads to."""

    start: Array  # [hand, starter, own and other side]: the scores after heels
    shows: Array  # [hand, throw, starter]: the points of our own hand
    thrown: Array  # [hand, throw, two ranks]
    pone_pegs: Array  # [hand, throw, 0 to 15]: how likely each number is
    dealer_pegs: Array  # the same, with a point more than the dealer makes


def through_the_show(boards: Array, cribs: Array, role: int, ahead: Prospects) -> Array:
    """Return our chance, indexed [hand, throw, starter]. `boards` and `cribs` are for this role."""
    start, shows, thrown, pone_pegs, dealer_pegs = ahead
    hands, throws, pegs = dealer_pegs.shape
    padded: Array = np.zeros((hands, throws, pegs + 2 * SHOWS - 2))
    padded[..., SHOWS - 1 : SHOWS - 1 + pegs] = dealer_pegs
    with_pegs = sliding_window_view(padded, SHOWS - 1 + pegs, 2)[:, :, ::-1].copy()
    dealer_total = cribs[thrown[..., 0], thrown[..., 1]].astype(float) @ with_pegs
    dealer_total[..., 1] += dealer_total[..., 0]
    dealer_total = dealer_total[..., 1:]
    pone_total = np.broadcast_to(pone_pegs[:, :, None], (hands, throws, 13, pegs))
    ours, theirs = (dealer_total, pone_total) if role else (pone_total, dealer_total)

    windows = sliding_window_view(boards, (_REACH, theirs.shape[3]), (1, 2))
    board = windows[np.arange(13), start[..., 0], start[..., 1]].astype(float)
    by_our_total = (theirs.swapaxes(1, 2) @ board.swapaxes(2, 3)).swapaxes(1, 2)
    our_totals = np.minimum(shows[..., None] + np.arange(ours.shape[3]), _REACH - 1)
    chance: Array = np.einsum(
        "htsp,htsp->hts", np.take_along_axis(by_our_total, our_totals, 3), ours
    )
    return chance
