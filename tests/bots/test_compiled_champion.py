"""The compiled champion is held to the plain one."""

import os
import random

import numpy as np
import pytest
from msgspec.structs import replace

from bots.champion import Champion, evaluate
from bots.champion.compiled import compiled_champion
from bots.champion.judge import best_moves, judge, throw_figures
from bots.champion.model import trained
from bots.champion.rollouts import roll_out
from bots.kit import parse_request
from referee.cribbage import DECK, Game, Phase, Played, Rules, SaidGo, View, in_order
from referee.fast import COMPILED
from support import at_table, need

GAMES = int(os.environ.get("ARENA_TEST_TWIN_GAMES", 24))


@pytest.fixture
def compiled():
    need(COMPILED, "the compiled engine")
    return compiled_champion()


def positions(players, games, seed=1):
    """Views and requests from two deals of each game, at all sorts of scores and targets."""
    rng = random.Random(seed)
    for number in range(games):
        rules = Rules(players, rng.choice((121, 121, 61, 181)))
        anywhere = (rng.randrange(rules.target) for _ in range(rules.sides))
        near_the_end = (rules.target - rng.randint(1, 15) for _ in range(rules.sides))
        scores = list(rng.choice((anywhere, near_the_end))) * (players // rules.sides)
        table = at_table(Game(rules, f"{seed} {number}", scores))
        while table.game.winner is None and table.game.deal.number < 3:
            yield table.game.view(table.game.turn), table.request()
            table.move(rng.choice(table.game.legal_moves()))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_both_give_the_same_chances_in_the_same_order(compiled, players):
    views = [view for view, _ in positions(players, GAMES)]
    plain, compiled = judge(views), compiled.judge(tuple(views))
    assert [list(chances) for chances in compiled] == [list(chances) for chances in plain]
    for ours, theirs in zip(compiled, plain, strict=True):
        assert ours == pytest.approx(theirs, rel=0, abs=2e-10)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_request_gets_the_move_that_its_view_is_judged_to_have(compiled, players):
    for view, line in positions(players, 4 * GAMES):
        best = next(iter(compiled.judge((view,))[0]))
        assert compiled.best_move(view) == best
        assert compiled.answer(view.phase is Phase.PLAY, line, view.rules.target) == best


def test_no_throw_that_is_passed_over_as_hopeless_is_the_best(compiled):
    rng = random.Random(1)
    views = [
        View(Rules(), Phase.THROW, 0, 0, 1, number % 2, scores, in_order(rng.sample(DECK, 6)))
        for number in range(400 * GAMES)
        if (scores := (ours := rng.randrange(100), max(ours + rng.randint(-20, 20), 0)))
    ]
    best = [next(iter(chances)) for chances in compiled.judge(tuple(views))]
    assert [compiled.best_move(view) for view in views] == best


def test_both_forecast_a_throw_alike(compiled):
    for view in (view for view, _ in positions(2, GAMES) if view.phase is Phase.THROW):
        plain = np.stack(throw_figures(trained(), [view]), -1)[0]
        assert np.array(compiled.forecast(view)) == pytest.approx(plain, rel=1e-6)


def spoilt(view, rng):
    """The view with one part that may not fit the rest."""
    cards = tuple(rng.choices([*DECK, "", None], k=rng.randrange(8)))
    event = rng.choice(
        [Played(rng.randint(-1, 4), rng.choice(DECK), 0), SaidGo(rng.randrange(5)), 3]
    )
    changes = {
        "hand": cards,
        "thrown": cards,
        "legal": cards,
        "pile": cards,
        "starter": rng.choice([*DECK, None]),
        "seat": rng.randint(-1, 5),
        "dealer": rng.randint(-1, 5),
        "count": rng.randint(-1, 40),
        "scores": tuple(rng.choices([-1, 0, 120, 121, 1 << 40], k=rng.randrange(6))),
        "history": rng.choice([(*view.history, event), view.history[1:], view.history * 9]),
        "phase": rng.choice(list(Phase)),
        "rules": Rules(rng.randint(2, 4), rng.randint(1, 1000)),
    }
    name = rng.choice(list(changes))
    return replace(view, **{name: changes[name]})


def test_a_view_that_is_at_odds_with_itself_never_reaches_c(seed=1):
    need(COMPILED, "the compiled engine")
    compiled, rng = compiled_champion(), random.Random(seed)
    sound = [view for players in (2, 3, 4) for view, _ in positions(players, 8, seed)]
    assert all(compiled.judge(tuple(sound)))
    for view in rng.sample(sound, 3):
        assert roll_out(view, view.legal_moves()[:1], 3).chances.shape == (1, 3)
    views = [spoilt(view, rng) for view in sound]
    judged = compiled.judge(tuple(views))
    accepted = [(view, chances) for view, chances in zip(views, judged, strict=True) if chances]
    assert 0 < len(accepted) < len(views) / 2
    for view, chances in accepted:
        assert chances == pytest.approx(judge([view])[0], rel=0, abs=2e-10)


def test_what_the_twin_will_not_judge_is_left_to_the_plain_champion(compiled):
    view = next(view for view, _ in positions(3, 1))
    shuffled = replace(view, hand=view.hand[::-1])
    assert compiled.judge((shuffled,)) == [None]
    assert evaluate([shuffled]) == judge([shuffled])
    typed = parse_request("discard seat=0 dealer=1 scores=0,0 hand=KD,5H,5S,2C,9D,JH")
    assert compiled.answer(False, typed.line, 121) is None
    assert Champion().batch([typed]) == best_moves([typed.view])
