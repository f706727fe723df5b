"""From views of three or four players to the chance of each move."""

from collections.abc import Iterator, Sequence

import numpy as np

from bots.champion.model import NONE, Model
from bots.champion.multiplayer.model import MultiplayerModel, trained_multiplayer
from bots.champion.multiplayer.plays import Positions, play_choices
from bots.champion.multiplayer.throws import throw_choices
from bots.champion.net import Array
from bots.champion.positions import needs_of
from bots.kit import show_points
from referee.cribbage import Move, Phase, View, place, rank, ruled_out


def _place(view: View) -> int:
    return (view.seat - view.dealer - 1) % view.players


def multiplayer_position(exact: Model, view: View) -> Positions:
    """One row, in lists."""
    assert view.starter
    played, unseen, tail = [[0] * 13 for _ in range(view.players)], [4] * 13, 0
    for card in (*view.hand, *view.thrown, view.starter):
        unseen[rank(card) - 1] -= 1
    for seat, card in view.played:
        played[(seat - view.seat) % view.players][rank(card) - 1] += 1
        unseen[rank(card) - 1] -= 1
    for card in view.pile:
        tail = exact.next_tail[tail, rank(card) - 1]
    hand, pile = (
        [*(rank(c) - 1 for c in cards), *[NONE] * 4] for cards in (view.hand, view.pile[::-1])
    )
    floors, show = ruled_out(view), show_points(view.kept, view.starter)
    floor = floors[view.seat :] + floors[: view.seat]
    row = (
        _place(view),
        needs_of(view),
        show,
        hand[:4],
        unseen,
        played,
        floor,
        tail,
        view.count,
        pile[:3],
    )
    return Positions._make(row)


def _by_move(
    model: MultiplayerModel, views: Sequence[View], table: Array
) -> Iterator[dict[Move, float]]:
    stated = model.stated(np.where(table == 3, 1, table - (table == 1) * 1e-9))
    for view, row in zip(views, stated.round(10).tolist(), strict=True):
        ranks = [card if view.phase is Phase.THROW else card[0] for card in view.hand]
        yield {
            move: row[ranks.index(ranks[view.hand.index(move[0])])] for move in view.legal_moves()
        }


def weigh_multiplayer(views: Sequence[View]) -> Iterator[dict[Move, float]]:
    """For views of one table size and one phase."""
    model = trained_multiplayer(views[0].players)
    if views[0].phase is Phase.PLAY:
        rows = [multiplayer_position(model.exact, view) for view in views]
        choices = play_choices(model, Positions(*map(np.array, zip(*rows, strict=True))))
        return _by_move(model, views, choices.chances(model.pegging))
    hands = [(_place(view), needs_of(view), list(map(place, view.hand))) for view in views]
    throwing = throw_choices(model, *map(np.array, zip(*hands, strict=True)))
    return _by_move(model, views, throwing.choices.chances(model.throwing))
