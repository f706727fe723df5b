"""Record the points of deals that champion plays against itself, for the chances of a skunk."""

import numpy as np

from bots.champion import evaluate
from bots.champion.model import Array
from bots.champion.skunks import DEALS
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules, clockwise_after

_DEALS = 4000  # for each table size


def _points_of_a_deal(players: int, seed: str) -> list[list[int]]:
    game = Game(Rules(players), seed)
    while not game.past:
        game.apply(next(iter(evaluate([game.view(game.turn)])[0])))
    (deal,) = game.past
    order = clockwise_after(deal.dealer, players)
    shown = [deal.shown[seat] for seat in order]
    shown[-1] += deal.crib_points
    return [[deal.pegged[seat] for seat in order], shown]


def record_deals() -> None:
    """Write the file of deals, by the weights that are installed."""
    tables: dict[str, Array] = {}
    for players in (2, 3, 4):
        deals = [_points_of_a_deal(players, f"skunks {number}") for number in range(_DEALS)]
        tables[str(players)] = np.array(deals, np.uint8)
    np.savez_compressed(DEALS, allow_pickle=False, **tables)


if __name__ == "__main__":
    record_deals()
