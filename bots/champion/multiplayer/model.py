"""This module loads what the champion has learned for three players, or for four."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from bots.champion.model import Model, net_of, trained
from bots.champion.multiplayer import belief
from bots.champion.multiplayer.race import Race
from bots.champion.net import Array, sigmoid, softly_clipped
from referee.cribbage import Rules


def model_file(players: int) -> Path:
    return Path(__file__).with_name(f"players{players}.npz")


class MultiplayerModel:
    def __init__(self, exact: Model, data: Mapping[str, Array], precision: type) -> None:
        data = {name: table.astype(precision) for name, table in data.items()}
        self.exact = exact  # for its tables of scoring
        self.players = len(data["thrown_worth"])
        self.sides = Rules(self.players).sides
        self.thrown_worth = data["thrown_worth"]  # [place, rank]: on the crib's mean
        self.crib_mean = float(data["crib"] @ np.arange(len(data["crib"])))
        self.shows = data["hand"]  # how likely each show is
        self.honesty = data["honesty"]  # a slope and an offset for the logit of a stated chance
        self.odds = {name: data[name] for name in belief.SHAPES}
        self.pegging, self.throwing = (net_of(data, n, precision) for n in ("pegging", "throwing"))
        self.from_show = Race(data, self.players, playing=False)
        self.from_play = Race(data, self.players, playing=True)
        self.with_better_crib = Race(data, self.players, playing=True, crib=1)

    @cached_property
    def _finishing_with_any_show(self) -> Array:
        finishing: Array = np.einsum("psnt,s->pnt", self.from_play.finishing, self.shows)
        return finishing

    def before_deal(self, place: int, needs: Array) -> Array:
        """Return the race's chance for a seat with no cards yet.

        `needs` is as for `Race.chance`.
        """
        finishing = self._finishing_with_any_show[place, needs[:, 0]]
        chance: Array = (finishing * self.from_play.all_lasting(np.array(place), needs)).sum(1)
        return chance

    def stated(self, chance: Array) -> Array:
        """Calibrate a chance.

        Sides share a starter and a pile, so the race overstates their luck.
        """
        slope, offset = self.honesty
        inside = softly_clipped(chance)
        return np.where(chance == 1, 1, sigmoid(slope * np.log(inside / (1 - inside)) + offset))


@cache
def trained_multiplayer(players: int) -> MultiplayerModel:
    with np.load(model_file(players), allow_pickle=False) as data:
        return MultiplayerModel(trained(), data, np.float64)
