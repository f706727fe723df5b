"""This module says what the champion expects of each throw, part by part."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from bots.champion import evaluate
from bots.champion.compiled import compiled_champion
from bots.champion.judge import throw_figures
from bots.champion.model import trained
from bots.champion.multiplayer.model import trained_multiplayer
from referee.cribbage import Card, Move, View, rank


class Forecast(NamedTuple):
    """A `Forecast` is what to expect of a throw. The last three fields are only for two players."""

    chance: float  # of winning
    crib: float  # its mean
    pegging: float = 0  # the seat's mean pegs less the other's, where nobody pegs out
    pegs_out: float = 0  # the chance that the seat does
    pegged_out: float = 0  # and that the other does


def forecasts(view: View, suitless: Collection[Card] = ()) -> dict[Move, Forecast]:
    """Return each throw's forecast. With two players, the suits of `suitless` cards are unknown."""
    if view.players == 2:
        compiled = compiled_champion()
        rows = compiled.forecast(view) if compiled and not suitless else None
        if not rows:
            unknown = np.array([[card in suitless for card in view.hand]])
            rows = np.stack(throw_figures(trained(), [view], unknown), -1)[0].tolist()
        return dict(zip(view.legal_moves(), map(Forecast._make, rows), strict=True))
    model = trained_multiplayer(view.players)
    cribs = model.crib_mean + model.thrown_worth[(view.seat - view.dealer - 1) % view.players]
    return {
        move: Forecast(chance, float(cribs[rank(move[0]) - 1]))
        for move, chance in evaluate([view])[0].items()
    }
