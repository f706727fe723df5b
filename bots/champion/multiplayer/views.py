"""This module turns views of three or four players into the chance of each move."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from bots.champion.model import NONE, Model
from bots.champion.multiplayer.belief import TURNS
from bots.champion.multiplayer.model import MultiplayerModel, trained_multiplayer
from bots.champion.multiplayer.plays import Positions, play_choices
from bots.champion.multiplayer.throws import throw_choices
from bots.champion.net import Array
from bots.champion.positions import RANK_OF, needs_of
from bots.kit import show_points
from referee.cribbage import (
    KEPT,
    Card,
    CountReset,
    Move,
    Phase,
    Played,
    View,
    place,
    ruled_out,
    value,
)


def _place(view: View) -> int:
    return (view.seat - view.dealer - 1) % view.players


def multiplayer_position(exact: Model, view: View) -> Positions:
    """Return a view as one row of positions, in lists."""
    assert view.starter
    played = [[0] * 13 for _ in range(view.players)]
    turns: list[list[tuple[int, int, int, int]]] = [[] for _ in range(view.players)]
    tail = 0
    count = 0
    top = NONE
    for event in view.history:
        if isinstance(event, Played):
            seat = (event.seat - view.seat) % view.players
            its_rank = RANK_OF[event.card]
            played[seat][its_rank] += 1
            turns[seat].append((its_rank, tail, count, top))
            tail = exact.next_tail[tail, its_rank]
            count = count + value(event.card)
            top = its_rank
        elif isinstance(event, CountReset):
            tail = 0
            count = 0
            top = NONE
    copies = Counter(RANK_OF[card] for card in view.unseen)
    floors = ruled_out(view)
    return Positions._make(
        (
            _place(view),
            needs_of(view),
            show_points(view.kept, view.starter),
            _ranks(view.hand, KEPT),
            [copies[each] for each in range(13)],
            played,
            [floors[(view.seat + seat) % view.players] for seat in range(1, view.players)],
            [[*some, *[(NONE, 0, 0, NONE)] * TURNS][:TURNS] for some in turns[1:]],
            RANK_OF[view.starter],
            tail,
            count,
            _ranks(view.pile[::-1], 3),
        )
    )


def _ranks(cards: Sequence[Card], size: int) -> list[int]:
    return [*(RANK_OF[card] for card in cards), *[NONE] * size][:size]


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
    """Yield each move's chance, for views of one table size and one phase."""
    model = trained_multiplayer(views[0].players)
    if views[0].phase is Phase.PLAY:
        rows = [multiplayer_position(model.exact, view) for view in views]
        choices = play_choices(model, Positions(*map(np.array, zip(*rows, strict=True))))
        return _by_move(model, views, choices.chances(model.pegging))
    hands = [(_place(view), needs_of(view), list(map(place, view.hand))) for view in views]
    throwing = throw_choices(model, *map(np.array, zip(*hands, strict=True)))
    return _by_move(model, views, throwing.choices.chances(model.throwing))
