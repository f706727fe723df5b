"""Draw the hidden cards of a deal from those that fit what one seat has seen.

What a seat does depends only on its own cards and on what all can see. So each seat's hand is drawn
apart, by dealing at random and keeping those that fit, and a world is hands that share no card.
"""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from bots.champion.model import Array
from bots.champion.rollouts.player import Player
from referee.cribbage import (
    KEPT,
    Card,
    Game,
    Move,
    Phase,
    View,
    endless_game,
    place,
    ruled_out,
    value,
)

# A seat that is not at the table has no cards, and the viewer has thrown none before the play.
WORLD = np.dtype([("hands", "u8", 4), ("thrown", "u8", 4), ("starter", "u8"), ("extra", "u8")])
_BITS = np.uint64(1) << np.arange(52, dtype=np.uint64)
_BATCH = 1024  # hands that are dealt together
_BATCHES_FOR_ONE = 8  # if none of these fits, no hand is taken to
_LEAST_TO_MIX = 64  # hands for each seat, where those of several must share no card
_MIXES_FOR_ONE = 100


class Fit(IntEnum):
    """This says what the other seats' hands agree with. Each level includes those before it."""

    GOES = 0  # the cards that they played and their goes
    THROWS = 1  # that champion would have kept those cards
    PLAYS = 2  # and would have played them as they were played


class _Evidence(NamedTuple):
    """This holds what the viewer has seen of another seat."""

    seat: int
    throwing: View  # its view at the throw, with a made-up hand
    turns: list[tuple[View, Move]]  # the same for each of its cards
    may_hold: list[Card]  # the unseen cards that its goes do not rule out
    unseen: Move

    @property
    def played(self) -> int:
        return card_set(card for _, (card,) in self.turns)

    @property
    def is_telling(self) -> bool:
        return bool(self.turns) or len(self.may_hold) < len(self.unseen)


def card_set(cards: Iterable[Card]) -> int:
    return sum(1 << place(card) for card in cards)


def draw_worlds(
    player: Player, game: Game, size: int, rng: Generator, fit: Fit, tries: int
) -> tuple[Array, Fit]:
    """Draw worlds for the view of the seat on turn, and say how well they fit."""
    view = game.view(game.turn)
    others = _evidence(game)
    worlds = np.zeros(size, WORLD)
    worlds["hands"][:, view.seat] = card_set((*view.kept, *view.thrown))
    worlds["thrown"][:, view.seat] = card_set(view.thrown)
    worlds["starter"] = card_set([view.starter] if view.starter else [])
    if telling := [seen for seen in others if seen.is_telling]:
        hands, fit = _fitting_hands(player, telling, size, rng, fit, tries)
        seats = [seen.seat for seen in telling]
        worlds["hands"][:, seats] = hands[..., 0]
        worlds["thrown"][:, seats] = hands[..., 1]
    _deal_the_rest(player, view, [seen for seen in others if not seen.is_telling], worlds, rng)
    return worlds, fit


def _evidence(game: Game) -> list[_Evidence]:
    """Play the deal again, to find the views in which the other seats made their moves."""
    view = game.view(game.turn)
    replay = endless_game(game.deal.cards, view.dealer)
    throwing = [replace(replay.view(seat), turn=seat) for seat in range(view.players)]
    made = []
    for move in game.deal.moves:
        made.append((replay.view(replay.turn), move))
        replay.apply(move)

    def at_real_scores(past: View) -> View:
        scores = zip(view.scores, replay.scores, past.scores, strict=True)
        real = tuple(max(now - pegged + by_then, 0) for now, pegged, by_then in scores)
        return replace(past, rules=view.rules, scores=real)

    plays = [(at_real_scores(past), move) for past, move in made if past.phase is Phase.PLAY]
    unseen = view.unseen
    floors = ruled_out(view)
    return [
        _Evidence(
            seat,
            at_real_scores(throwing[seat]),
            [(past, move) for past, move in plays if past.seat == seat],
            [card for card in unseen if value(card) > floors[seat]],
            unseen,
        )
        for seat in range(view.players)
        if seat != view.seat
    ]


def _fitting_hands(
    player: Player, seats: list[_Evidence], size: int, rng: Generator, fit: Fit, tries: int
) -> tuple[Array, Fit]:
    """Return the hands, as [world, seat, its hand and its throw], and the least fit of any."""
    wanted = size if len(seats) == 1 else max(size, _LEAST_TO_MIX)
    found_for_each = (_best_pool(player, seen, wanted, rng, fit, tries) for seen in seats)
    pools, fits = zip(*found_for_each, strict=True)
    mixed: list[Array] = []
    while (found := sum(map(len, mixed))) < size:
        if not found and len(mixed) == _MIXES_FOR_ONE:
            if fit is Fit.GOES:
                raise ValueError("the other seats can hold no cards that fit their goes")
            return _fitting_hands(player, seats, size, rng, Fit(fit - 1), tries)
        hands = np.stack([pool[rng.permutation(wanted) % len(pool)] for pool in pools], 1)
        mixed.append(hands[_share_no_card(hands[..., 0])])
    return np.concatenate(mixed)[:size], min(fits)


def _share_no_card(sets: Array) -> Array:
    """Return, for each row of sets of cards, whether no card is in two of them."""
    apart: Array = np.bitwise_or.reduce(sets, 1) == sets.sum(1)
    return apart


def _best_pool(
    player: Player, seen: _Evidence, wanted: int, rng: Generator, fit: Fit, tries: int
) -> tuple[Array, Fit]:
    """Return the hands that fit most closely, as [hand, it and its throw], and that fit."""
    for each in (Fit.PLAYS, Fit.THROWS):
        if each <= fit and (pool := _champions_pool(player, seen, wanted, rng, each, tries)):
            return np.array(pool, np.uint64), each
    return _any_pool(seen, wanted, rng), Fit.GOES


def _draw(rng: Generator, cards: Move | list[Card], size: int) -> Array:
    """Draw a batch of so many cards, indexed [draw, card]. A card may come twice in a draw."""
    bits = np.array([card_set([card]) for card in cards], np.uint64)
    drawn: Array = bits[rng.integers(len(bits) or 1, size=(_BATCH, size))]
    return drawn


def _champions_pool(
    player: Player, seen: _Evidence, wanted: int, rng: Generator, fit: Fit, tries: int
) -> list[tuple[int, int]]:
    hidden = seen.throwing.rules.hand_size - len(seen.turns)
    turns = seen.turns if fit is Fit.PLAYS else []
    not_kept = card_set(seen.unseen) - card_set(seen.may_hold)
    pool: list[tuple[int, int]] = []
    for batch in range(max(tries * max(wanted, _LEAST_TO_MIX) // _BATCH, 1)):
        if len(pool) == wanted or (not pool and batch == _BATCHES_FOR_ONE):
            break
        drawn = _draw(rng, seen.unseen, hidden)
        hands = drawn[_share_no_card(drawn)].sum(1) + np.uint64(seen.played)
        pool += player.throws_that_fit(
            seen.throwing, turns, seen.played, not_kept, hands, wanted - len(pool)
        )
    return pool


def _any_pool(seen: _Evidence, wanted: int, rng: Generator) -> Array:
    """Return hands from which anything may have been thrown."""
    pool = np.zeros((0, 2), np.uint64)
    while len(pool) < wanted:
        held = _draw(rng, seen.may_hold, KEPT - len(seen.turns))
        thrown = _draw(rng, seen.unseen, seen.throwing.rules.throw_size)
        drawn = np.hstack([held, thrown])
        hands = np.column_stack([drawn.sum(1) + np.uint64(seen.played), thrown.sum(1)])
        pool = np.vstack([pool, hands[_share_no_card(drawn)]])
    return pool[:wanted]


def _deal_the_rest(
    player: Player, view: View, seats: list[_Evidence], worlds: Array, rng: Generator
) -> None:
    """Deal the hands of which nothing is known, and the cards that come from the deck."""
    taken = np.bitwise_or.reduce(worlds["hands"], 1) | worlds["starter"]
    order = rng.random((len(worlds), len(_BITS))) + (taken[:, None] & _BITS > 0)
    deck = _BITS[order.argsort(1)]
    for seen in seats:
        hands, deck = np.split(deck, [view.rules.hand_size], 1)
        dealt = player.throws_that_fit(seen.throwing, [], 0, 0, hands.sum(1), len(worlds))
        worlds["hands"][:, seen.seat], worlds["thrown"][:, seen.seat] = np.array(dealt, np.uint64).T
    if not view.starter:
        worlds["starter"] = deck[:, 0]
    if view.players == 3:
        worlds["extra"] = deck[:, 1]
