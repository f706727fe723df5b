"""What the champion expects of each throw, part by part."""

from collections.abc import Collection
from itertools import combinations

from bots.champion.judges import this_thread
from bots.champion.multiplayer.model import trained_multiplayer
from bots.champion.throws import Forecast
from referee.cribbage.cards import Card, Move, in_order, rank
from referee.cribbage.view import View
from referee.fast import bits
from referee.fast.seat_view import SeatView


def forecasts(view: View, suitless: Collection[Card] = ()) -> dict[Move, Forecast]:
    """Return each throw's forecast. With two players, the suits of `suitless` cards are unknown."""
    if view.players == 2:
        seen = SeatView()
        seen.read_choice(view)
        unknown = [card for card in view.hand if card in suitless]
        found = this_thread.judge.throws.forecasts(seen, bits.set_of(unknown, len(unknown)))
        return dict(zip(combinations(in_order(view.hand), 2), found, strict=True))
    model = trained_multiplayer(view.players)
    cribs = model.crib_mean + model.thrown_worth[(view.seat - view.dealer - 1) % view.players]
    return {
        move: Forecast(chance, float(cribs[rank(move[0]) - 1]))
        for move, chance in this_thread.judge.chances(view).items()
    }
