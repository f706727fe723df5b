import random
from collections import Counter

import pytest

from bots.champion import evaluate
from bots.kit import parse_request
from referee.cribbage import Game, Rules, SaidGo, value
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


def test_every_card_that_a_go_allows_is_as_likely_as_any_other():
    view = staged(["KC QC 2C AC", "5D 9D 8D 7D"], "3S", "KC 5D QC").view(0)  # a go at 25
    held = Counter(c for n in range(1500) for c in Game.from_view(view, seed=n).view(1).hand)
    allowed = [card for card in view.unseen if value(card) > 6]
    assert set(held) == set(allowed)
    assert all(abs(times / (4500 / len(allowed)) - 1) < 0.25 for times in held.values())
    assert Game.from_view(view, seed=1).deal == Game.from_view(view, seed=1).deal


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
