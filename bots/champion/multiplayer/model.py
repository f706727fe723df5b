"""What the champion has learned for three players, or for four."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from bots.champion.model import Array, Model, layers_of, trained
from bots.champion.multiplayer.belief import SHAPES
from bots.champion.multiplayer.race import Race
from referee.cribbage.rules import Rules


def model_file(players: int) -> Path:
    return Path(__file__).with_name(f"players{players}.npz")


class MultiplayerModel:
    def __init__(self, exact: Model, data: Mapping[str, Array]) -> None:
        data = {name: table.astype(float) for name, table in data.items()}
        self.exact = exact  # for its tables of scoring
        self.players = len(data["thrown_worth"])
        self.sides = Rules(self.players).sides
        self.thrown_worth = data["thrown_worth"]  # [place, rank]: on the crib's mean
        self.crib_mean = float(data["crib"] @ np.arange(len(data["crib"])))
        self.shows = data["hand"]  # how likely each show is
        self.honesty = data["honesty"].tolist()  # a slope and an offset for a stated chance's logit
        self.odds = {name: data[name] for name in SHAPES}
        self.pegging = layers_of(data, "pegging")
        self.throwing = layers_of(data, "throwing")
        self.from_show = Race(data, self.players, playing=False)
        self.from_play = Race(data, self.players, playing=True)
        self.with_better_crib = Race(data, self.players, playing=True, crib=1)

    @cached_property
    def _finishing_with_any_show(self) -> Array:
        finishing: Array = np.einsum("psnt,s->pnt", self.from_play.finishing, self.shows)
        return finishing

    def before_deal(self, place: int, needs: Array) -> Array:
        """Return the race's chance for a seat with no cards yet. `needs` is [row, side]."""
        finishing = self._finishing_with_any_show[place, needs[:, 0]]
        chance: Array = (finishing * self.from_play.all_lasting(place, needs)).sum(1)
        return chance


@cache
def trained_multiplayer(players: int) -> MultiplayerModel:
    with np.load(model_file(players), allow_pickle=False) as data:
        return MultiplayerModel(trained(), data)
