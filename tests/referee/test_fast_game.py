"""`FastGame`, on both engines, is held to the rule book."""

import copy
import pickle
import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from bots.house.greedy import Greedy
from bots.kit import parse_request
from referee import fast
from referee.cribbage.cards import DECK
from referee.cribbage.deal import IllegalMove
from referee.cribbage.events import CountReset, Played, SaidGo
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.fast.plain_game import FastGame as PlainGame
from support import at_table

either = pytest.mark.parametrize("kind", [fast.FastGame, PlainGame], ids=["built", "plain"])
any_table = pytest.mark.parametrize("players", [2, 3, 4])


def facts(game):
    views = [game.view(seat) for seat in range(game.rules.players)]
    return game.turn, game.phase, game.scores, game.winner, game.legal, game.legal_moves(), views


def refusal(action, *args, **keywords):
    with pytest.raises((IllegalMove, ValueError)) as raised:
        action(*args, **keywords)
    return type(raised.value), str(raised.value)


@any_table
def test_it_agrees_with_the_rule_book_move_for_move(players):
    rng = random.Random(players)
    for seed in range(30):
        start = rng.choice([{}, {"scores": [90] * players, "dealer": 1}])
        book, game = (kind(Rules(players), seed, **start) for kind in (Game, fast.FastGame))
        while book.winner is None:
            wrong = tuple(rng.sample(DECK, rng.randrange(3)))
            if tuple(sorted(wrong, key=DECK.index)) not in book.legal_moves() and seed < 3:
                assert refusal(game.apply, wrong) == refusal(book.apply, wrong)
            view = book.view(rng.randrange(players))
            assert fast.FastGame.from_view(view, seed).view(view.seat) == view
            move, before, twin = rng.choice(book.legal_moves()), facts(game), game.copy()
            if rng.random() < 0.002:
                book.forfeit(view.seat), game.forfeit(view.seat)
            else:
                book.apply(move), game.apply(move)
            assert (facts(game), facts(twin)) == (facts(book), before)
        assert refusal(game.apply, move) == refusal(book.apply, move)


@any_table
@pytest.mark.parametrize("policy", ["random", "greedy"])
def test_a_playout_is_the_same_on_both_engines_and_ends_where_it_is_told(players, policy):
    for seed in range(3):
        games = [kind(Rules(players, 61), seed) for kind in (fast.FastGame, PlainGame)]
        for until, is_over in (("deal", False), ("game", True)):
            for game in games:
                game.playout(policy, until, seed)
            assert facts(games[0]) == facts(games[1])
            assert games[0].winner is not None if is_over else games[0].view(0).deal == 2


@any_table
def test_a_greedy_playout_plays_as_the_house_bot_does(players):
    table, game = at_table(Game(Rules(players), 5)), fast.FastGame(Rules(players), 5)
    while table.game.winner is None:
        (move,) = Greedy().batch([parse_request(table.request())])
        table.move([move] if isinstance(move, str) else move)
    game.playout("greedy", until="game")
    assert facts(game) == facts(table.game)


@either
def test_copies_and_pickles_have_the_same_cards_to_come(kind):
    game = kind(seed=1)
    game.apply(game.legal_moves()[0])
    games = [game, copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    for each in games:
        each.playout("random", "game", 1)
    assert facts(games[0]) == facts(games[1]) == facts(games[2])


@either
def test_bad_arguments_raise(kind):
    for start in ({"scores": [1]}, {"scores": [0, 121]}, {"scores": [-1, 0]}, {"dealer": 2}):
        assert refusal(kind, **start) == refusal(Game, **start)
    game = kind(seed=1)
    assert refusal(game.view, 2) == refusal(game.forfeit, 2) == refusal(Game().view, 2)
    assert refusal(game.apply, "5H") == refusal(Game().apply, "5H")
    assert "`policy`" in refusal(game.playout, "expert")[1]
    assert "`until`" in refusal(game.playout, "random", "count")[1]


def test_a_damaged_view_is_refused_or_gives_a_game_that_can_be_played(seed=1):
    rng, refused = random.Random(seed), 0
    cards = [tuple(rng.choices(DECK, k=size)) for size in (0, 1, 2, 4, 9)]
    events = [Played(s, c, 0) for s in (0, 1, 7) for c in DECK[::5]] + [SaidGo(1), CountReset()]
    for number in range(seed, seed + 1000):
        game = fast.FastGame(Rules(rng.randint(2, 4)), number)
        for _ in range(rng.randrange(9)):
            game.apply(rng.choice(game.legal_moves()))
        values = [None, -1, 3, 2**70, "5H", *cards, tuple(rng.choices(events, k=rng.randrange(30)))]
        view, guess = game.view(0), None
        view = replace(view, **{rng.choice(view.__struct_fields__): rng.choice(values)})
        with suppress(ValueError, TypeError, AttributeError, OverflowError, LookupError):
            guess = fast.FastGame.from_view(view, number) if fast.COMPILED else None
        refused += guess is None
        if guess:
            guess.playout("greedy", "game")
            assert guess.winner is not None
    assert refused > 500


@pytest.mark.parametrize("players", [2, 3, 4])
def test_both_deal_the_same_cards_from_a_view_and_a_seed(players):
    rng = random.Random(players)
    game = fast.FastGame(Rules(players), 1)
    while game.winner is None:
        view, seed = game.view(rng.randrange(players)), rng.choice((rng.random(), "a word"))
        pair = [kind.from_view(view, str(seed)) for kind in (fast.FastGame, PlainGame)]
        for _ in range(2):
            seen = [[each.view(seat) for seat in range(players)] for each in pair]
            assert seen[0] == seen[1]
            for each in pair:
                each.playout("random", seed=1)
        game.apply(rng.choice(game.legal_moves()))
