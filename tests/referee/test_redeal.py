import random
from collections import Counter
from contextlib import suppress
from itertools import combinations_with_replacement, product
from math import comb
from statistics import fmean

import pytest

from bots.champion import evaluate
from bots.kit import parse_request
from referee.cribbage.cards import value
from referee.cribbage.deal import IllegalMove
from referee.cribbage.events import SaidGo
from referee.cribbage.game import Game
from referee.cribbage.redeal import ruled_out
from referee.cribbage.rules import Rules
from referee.fast import FastGame
from support import at_table, finish, staged


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_game_from_a_view_gives_that_view_back_and_plays_to_an_end(players):
    rng, goes = random.Random(players), 0
    game = Game(Rules(players), seed=players)
    while game.winner is None:
        for seat in range(players):
            view = game.view(seat)
            assert Game.from_view(view, seed=rng.random()).view(seat) == view
            goes += any(isinstance(event, SaidGo) for event in view.history)
        game.apply(rng.choice(game.legal_moves()))
    assert goes > 20
    assert finish(at_table(Game.from_view(view, seed=1)), rng).game.winner is not None
    with pytest.raises(ValueError, match="is over"):
        Game.from_view(game.view(0))


either_game = pytest.mark.parametrize("engine", [Game, FastGame])


@either_game
def test_every_card_that_a_go_allows_is_as_likely_as_any_other(engine):
    view = staged(["KC QC 2C AC", "5D 9D 8D 7D"], "3S", "KC 5D QC").view(0)  # a go at 25
    held = Counter(c for n in range(1500) for c in engine.from_view(view, seed=n).view(1).hand)
    allowed = [card for card in view.unseen if value(card) > 6]
    assert set(held) == set(allowed)
    assert all(abs(times / (4500 / len(allowed)) - 1) < 0.25 for times in held.values())
    assert engine.from_view(view, seed=1).view(1) == engine.from_view(view, seed=1).view(1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("", "`history`, which is missing"),
        ("history=0:5C", "`pile` is 4C"),
        ("history=1:4C", "must have 4 cards"),
    ],
)
def test_a_request_that_is_no_position_is_not_judged(change, cause):
    line = "play seat=1 dealer=1 scores=105,114 hand=4D,8D,9D,TD thrown=5H,7S starter=AD count=4"
    with pytest.raises(ValueError, match=cause):
        evaluate([parse_request(f"{line} pile=4C legal=4D,8D,9D,TD {change}")])


def test_a_field_that_is_missing_is_an_error():
    with pytest.raises(ValueError, match="no `legal` field"):
        parse_request("play hand=5H,6H").legal  # noqa: B018


def exact_lows(view):
    """For each way to share the low cards among the other hands, its chance among all the deals.

    Cards of one value are alike to the rules of the play, so every hand is gone through by value,
    and a deal counts if the rule book plays the view's history from it.
    """
    rules, stock = view.rules, Counter(map(value, view.unseen))
    others = [seat for seat in range(rules.players) if seat != view.seat]
    laid = [[card for by, card in view.played if by == seat] for seat in range(rules.players)]
    sizes, ways = [4 - len(laid[seat]) for seat in others], Counter()
    for hands in product(*(combinations_with_replacement(stock, size) for size in sizes)):
        left, weight, kept = list(view.unseen), 1, {view.seat: view.kept}
        for seat, hand in zip(others, hands, strict=True):
            kept[seat] = list(laid[seat])
            for pips, copies in Counter(hand).items():
                alike = [card for card in left if value(card) == pips]
                weight *= comb(len(alike), copies)
                kept[seat] += alike[:copies]
                left = [card for card in left if card not in alike[:copies]]
        if weight:
            plays = " ".join(card for _, card in view.played)
            with suppress(IllegalMove):
                hands_kept = [" ".join(kept[seat]) for seat in range(rules.players)]
                game = staged(hands_kept, view.starter, plays, dealer=view.dealer)
                if (game.deal.history, game.turn) == (view.history, view.turn):
                    ways[tuple(sum(pips <= 6 for pips in hand) for hand in hands)] += weight
    return {lows: times / ways.total() for lows, times in ways.items()}


def late_view(players, seed):
    """The view of a seat after another has said go, with few enough cards hidden to list them."""
    rng = random.Random(seed)
    while True:
        game = Game(Rules(players), seed=rng.random())
        while game.deal.number == 1:
            for view in map(game.view, range(players)):
                hidden = [
                    len(hand) for seat, hand in enumerate(game.deal.hands) if seat != view.seat
                ]
                floors = [floor for seat, floor in enumerate(ruled_out(view)) if seat != view.seat]
                held = sorted(floor for floor, size in zip(floors, hidden, strict=True) if size)
                uneven = (
                    len(held) >= min(players - 1, 2)
                    and 3 <= held[-1] <= 5
                    and held[0] < 3 + 3 * (players == 2)
                )
                if uneven and sum(hidden) <= 3:
                    return view
            game.apply(rng.choice(game.legal_moves()))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("seed", [1, 2])
@either_game
def test_every_deal_that_fits_a_view_is_as_likely_as_any_other(players, seed, engine):
    view, draws = late_view(players, seed), 1500
    games = (engine.from_view(view, seed=n) for n in range(draws))
    hands = ([game.view(seat).hand for seat in range(players)] for game in games)
    lows = Counter(
        tuple(
            sum(value(c) <= 6 for c in hand) for seat, hand in enumerate(each) if seat != view.seat
        )
        for each in hands
    )
    exact = exact_lows(view)
    assert lows.keys() <= exact.keys()
    assert len(exact) > 1
    for kind, chance in exact.items():
        assert abs(lows[kind] / draws - chance) < 4 * (chance * (1 - chance) / draws) ** 0.5


def test_the_cards_that_one_seat_cannot_hold_do_not_go_first_to_the_next():
    game = Game(Rules(3), seed=59)
    for _ in range(6):
        game.apply(game.legal_moves()[-1])
    hands = (Game.from_view(game.view(1), seed=n).deal.hands[2] for n in range(1000))
    assert 0.48 < fmean(value(card) <= 6 for hand in hands for card in hand) < 0.54
