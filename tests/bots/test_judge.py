"""The champion's judge: its short cuts, what it refuses, and that compiling it changes no move."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from msgspec.structs import replace

from bots.champion import Champion, evaluate
from bots.champion.judges import new_judge
from bots.champion.parts import forecasts
from bots.champion.rollouts import roll_out
from bots.kit import parse_request
from referee.cribbage.cards import DECK, in_order
from referee.cribbage.events import Played, SaidGo
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase, View
from referee.fast import COMPILED, bits
from referee.fast.seat_view import SeatView
from support import at_table, need, uncompiled

GAMES = int(os.environ.get("ARENA_TEST_TWIN_GAMES", 24))


def best_move(judge, view):
    seen = SeatView()
    seen.read_choice(view)
    return bits.names_of(judge.best_move(seen))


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


def all_that_it_says(views):
    throws = [view for view in views if view.phase is Phase.THROW][:3]
    parts = [list(each) for view in throws for each in forecasts(view, view.hand[:2]).values()]
    last = views[-1]
    rolled = roll_out(last, last.legal_moves()[:2], 2, exact=False)
    return evaluate(views), parts, [rolled.scores.tolist(), rolled.plays.tolist()]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_says_the_same_compiled_as_uncompiled(players):
    need(COMPILED, "the compiled engine")
    views = [view for view, _ in positions(players, GAMES // 4)]
    chances, parts, rolled = all_that_it_says(views)
    slow_chances, slow_parts, slow_rolled = uncompiled(all_that_it_says, views)
    for ours, theirs in zip(chances + parts, slow_chances + slow_parts, strict=True):
        assert ours == pytest.approx(theirs, rel=0, abs=1e-5)
    same = [next(iter(a)) == next(iter(b)) for a, b in zip(chances, slow_chances, strict=True)]
    assert sum(same) >= 0.98 * len(same)
    assert rolled == slow_rolled


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_request_gets_the_move_that_its_view_is_judged_to_have(players):
    judge = new_judge()
    for view, line in positions(players, 4 * GAMES):
        best = next(iter(judge.chances(view)))
        assert best_move(judge, view) == best
        assert judge.answer(view.phase is Phase.PLAY, line, view.rules.target) == best


def test_no_throw_that_is_passed_over_as_hopeless_is_the_best():
    need(COMPILED, "the compiled engine")
    rng, judge = random.Random(1), new_judge()
    views = [
        View(Rules(), Phase.THROW, 0, 0, 1, number % 2, scores, in_order(rng.sample(DECK, 6)))
        for number in range(400 * GAMES)
        if (scores := (ours := rng.randrange(100), min(max(ours + rng.randint(-20, 20), 0), 120)))
    ]
    best = [next(iter(chances)) for chances in evaluate(views)]
    assert [best_move(judge, view) for view in views] == best


def test_what_a_judge_remembers_changes_no_chance():
    """The same ranks come again and again, with other suits and at other scores."""
    need(COMPILED, "the compiled engine")
    rng, views = random.Random(1), []
    for view, _ in positions(2, GAMES):
        for _ in range(6):
            names = {
                rank + suit: rank + other
                for rank in "A23456789TJQK"
                for suit, other in zip("CDHS", rng.sample("CDHS", 4), strict=True)
            }
            views.append(renamed(view, names.get))
        views.append(replace(view, scores=view.scores[::-1]))
    remembering = new_judge(remember=True)
    assert [remembering.chances(view) for view in views] == evaluate(views)


def renamed(view, new):
    cards = {part: in_order(map(new, getattr(view, part))) for part in ("hand", "thrown", "legal")}
    history = (replace(e, card=new(e.card)) if isinstance(e, Played) else e for e in view.history)
    pile = tuple(map(new, view.pile))
    return replace(view, **cards, starter=new(view.starter), pile=pile, history=tuple(history))


def test_threads_judge_at_once_without_disturbing_each_other():
    views = [view for view, _ in positions(2, 3)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(evaluate, [views] * 4)) == [evaluate(views)] * 4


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


def test_a_view_that_is_at_odds_with_itself_is_refused(seed=1):
    rng = random.Random(seed)
    sound = [view for players in (2, 3, 4) for view, _ in positions(players, 8, seed)]
    for view in rng.sample(sound, 3):
        assert roll_out(view, view.legal_moves()[:1], 3).chances.shape == (1, 3)
    accepted = []
    for view in (spoilt(view, rng) for view in sound):
        with suppress(ValueError, OverflowError):
            accepted.append((view, evaluate([view])[0]))
    assert 0 < len(accepted) < len(sound) / 2
    for view, chances in accepted:
        assert set(chances) == set(map(in_order, view.legal_moves()))
        assert all(0 <= chance <= 1 for chance in chances.values())


def test_cards_may_come_in_any_order_and_spelling():
    view = next(view for view, _ in positions(3, 1))
    assert evaluate([replace(view, hand=view.hand[::-1])]) == evaluate([view])
    typed = parse_request("discard hand=kd,5H,5S,2C,9D,10h seat=0 dealer=1 scores=0,0")
    assert Champion().discard(typed) == next(iter(evaluate([typed])[0]))
