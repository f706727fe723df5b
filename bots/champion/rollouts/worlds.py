"""Draw the hidden cards of a deal from those that fit what one seat has seen.

What a seat does depends only on its own cards and on what all can see. So each seat's hand is drawn
apart, and a world is hands that share no card. An *exact* hand is one that champion would have
thrown from and played just as the seat did. Any other is drawn from champion's belief, which allows
that a play may follow no model, or a simpler one than its own.
"""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from bots.champion.model import Array
from bots.champion.rollouts.player import Player, seat_view_of
from bots.champion.search.hands import RANKS_OF
from referee.cribbage.cards import Card, Move, place, value
from referee.cribbage.game import Game, endless_game
from referee.cribbage.redeal import ruled_out
from referee.cribbage.rules import KEPT
from referee.cribbage.view import Phase, View

# A seat that is not at the table has no cards, and the viewer has thrown none before the play.
WORLD = np.dtype([("hands", "u8", 4), ("thrown", "u8", 4), ("starter", "u8"), ("extra", "u8")])
_BITS = np.uint64(1) << np.arange(52, dtype=np.uint64)
_BATCH = 1024  # hands that are dealt together
_TRIES = 60  # for each exact hand that is wanted; if too few fit, those repeat
_BATCHES_FOR_ONE = 4  # if none of these fits, no hand is taken to
_LEAST_TO_MIX = 64  # hands for each seat, where those of several must share no card
_MIXES_FOR_ONE = 100


class _Evidence(NamedTuple):
    """What the viewer has seen of another seat."""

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


def _bits_of(cards: Iterable[Card]) -> Array:
    return _BITS[[place(card) for card in cards]]


def _evenly(weights: Array, size: int, rng: Generator) -> Array:
    """Draw places in proportion to their weights, at equal steps, to leave little to luck."""
    ends = weights.cumsum()
    steps = (np.arange(size) + rng.random()) / size
    places: Array = ends.searchsorted(steps * ends[-1], "right")
    return places


def draw_worlds(
    player: Player, game: Game, size: int, rng: Generator, exact: bool
) -> tuple[Array, bool]:
    """Draw worlds for the view of the seat on turn, and say whether all their hands are exact."""
    view = game.view(game.turn)
    others = _evidence(game)
    worlds = np.zeros(size, WORLD)
    worlds["hands"][:, view.seat] = card_set((*view.kept, *view.thrown))
    worlds["thrown"][:, view.seat] = card_set(view.thrown)
    if view.starter:
        worlds["starter"] = card_set([view.starter])
    else:
        worlds["starter"] = _bits_of(view.unseen)[_evenly(np.ones(len(view.unseen)), size, rng)]
    if telling := [seen for seen in others if seen.is_telling]:
        hands, exact = _fitting_hands(player, view, telling, size, rng, exact)
        seats = [seen.seat for seen in telling]
        worlds["hands"][:, seats] = hands[..., 0]
        worlds["thrown"][:, seats] = hands[..., 1]
    _deal_the_rest(player, view, [seen for seen in others if not seen.is_telling], worlds, rng)
    return worlds, exact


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
    player: Player, view: View, seats: list[_Evidence], size: int, rng: Generator, exact: bool
) -> tuple[Array, bool]:
    """Return the hands, as [world, seat, its hand and its throw], and whether all are exact."""
    wanted = size if len(seats) == 1 else max(size, _LEAST_TO_MIX)
    exact_pools = [_exact_pool(player, seen, wanted, rng) if exact else [] for seen in seats]
    pools = [
        np.array(pool, np.uint64) if pool else _believed_pool(player, view, seen, wanted, rng)
        for seen, pool in zip(seats, exact_pools, strict=True)
    ]
    mixed: list[Array] = []
    while (found := sum(map(len, mixed))) < size:
        if not found and len(mixed) == _MIXES_FOR_ONE:
            if not exact:
                raise ValueError("the other seats can hold no cards that fit their goes")
            return _fitting_hands(player, view, seats, size, rng, exact=False)
        hands = np.stack([pool[rng.permutation(wanted) % len(pool)] for pool in pools], 1)
        mixed.append(hands[_share_no_card(hands[..., 0])])
    return np.concatenate(mixed)[:size], all(exact_pools)


def _share_no_card(sets: Array) -> Array:
    """Return, for each row of sets of cards, whether no card is in two of them."""
    apart: Array = np.bitwise_or.reduce(sets, 1) == sets.sum(1)
    return apart


def _exact_pool(
    player: Player, seen: _Evidence, wanted: int, rng: Generator
) -> list[tuple[int, int]]:
    """Deal hands at random, and return those that are exact, each with its throw."""
    hidden = seen.throwing.rules.hand_size - len(seen.turns)
    unseen = _bits_of(seen.unseen)
    not_kept = card_set(seen.unseen) - card_set(seen.may_hold)
    pool: list[tuple[int, int]] = []
    for batch in count():
        if pool and (len(pool) == wanted or batch * _BATCH >= _TRIES * wanted):
            break
        if not pool and batch == _BATCHES_FOR_ONE:
            break
        drawn = unseen[rng.integers(len(unseen), size=(_BATCH, hidden))]
        hands = drawn[_share_no_card(drawn)].sum(1) + np.uint64(seen.played)
        pool += player.throws_that_fit(
            seen.throwing, seen.turns, seen.played, not_kept, hands, wanted - len(pool)
        )
    return pool


def _believed_ranks(
    player: Player, view: View, seen: _Evidence, wanted: int, rng: Generator
) -> Array:
    """Draw the ranks that a seat still holds, as [hand, card] in order of rank."""
    left = KEPT - len(seen.turns)
    ranks: Array
    if view.players == 2:
        assert player.judge.search
        belief = player.judge.search.belief
        seat_view = seat_view_of(view)
        holdings, as_champion = belief.every_holding(seat_view, is_simple=False)
        _, as_simple = belief.every_holding(seat_view, is_simple=True)
        weights = np.add(as_champion, as_simple)  # it is as likely to be either kind of player
        ranks = RANKS_OF[holdings, :left][_evenly(weights, wanted, rng)]
    else:
        ends = np.cumsum(player.judge.rank_shares(seat_view_of(view), seen.seat))
        ranks = np.sort(ends.searchsorted(ends[-1] * rng.random((wanted, left)), "right"))
    return ranks


def _believed_pool(
    player: Player, view: View, seen: _Evidence, wanted: int, rng: Generator
) -> Array:
    """Return hands as [hand, it and its throw]. Their suits and their throws are left to chance."""
    unseen = np.uint64(card_set(seen.unseen))
    pool = np.zeros((0, 2), np.uint64)
    while len(pool) < wanted:
        ranks = _believed_ranks(player, view, seen, wanted, rng)
        copies_before = np.tril(ranks[:, :, None] == ranks[:, None, :], -1).sum(2)
        suits = (rng.random((wanted, 52)) + (unseen & _BITS == 0)).reshape(-1, 13, 4).argsort(2)
        held = _BITS[4 * ranks + suits[np.arange(wanted)[:, None], ranks, copies_before]].sum(1)
        thrown = _shuffled(held | ~unseen, rng)[:, : view.rules.throw_size].sum(1)
        hands = np.column_stack([held + thrown + np.uint64(seen.played), thrown])
        pool = np.vstack([pool, hands[held & ~unseen == 0]])
    return pool[:wanted]


def _shuffled(taken: Array, rng: Generator) -> Array:
    """Return a deck for each set of taken cards, with those at the bottom."""
    order = rng.random((len(taken), len(_BITS))) + (taken[:, None] & _BITS > 0)
    deck: Array = _BITS[order.argsort(1)]
    return deck


def _deal_the_rest(
    player: Player, view: View, seats: list[_Evidence], worlds: Array, rng: Generator
) -> None:
    """Deal the hands of which nothing is known, and any card that the deck gives the crib."""
    deck = _shuffled(np.bitwise_or.reduce(worlds["hands"], 1) | worlds["starter"], rng)
    for seen in seats:
        hands, deck = np.split(deck, [view.rules.hand_size], 1)
        dealt = player.throws_that_fit(seen.throwing, [], 0, 0, hands.sum(1), len(worlds))
        worlds["hands"][:, seen.seat], worlds["thrown"][:, seen.seat] = np.array(dealt, np.uint64).T
    if view.players == 3:
        worlds["extra"] = deck[:, 0]
