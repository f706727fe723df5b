"""The champion's search of the two-player play, and its tables of three and four."""

import itertools
import operator
import os
import pickle
import random
import subprocess
import sys
from itertools import islice, permutations

import pytest

from bots.champion import Champion, evaluate
from bots.kit import parse_request
from referee.cribbage.cards import rank, value, without
from referee.cribbage.deck import DealtCards
from referee.cribbage.events import Won
from referee.cribbage.game import Game
from referee.cribbage.redeal import ruled_out
from referee.cribbage.rules import Rules
from support import at_table

ENDINGS = int(os.environ.get("ARENA_TEST_ENDINGS", 120))


@pytest.mark.parametrize(("scores", "card"), [("111,117", "8D"), ("111,115", "4C")])
def test_it_finds_the_card_that_loses_to_fewer_last_cards(scores, card):
    line = f"play seat=0 dealer=0 scores={scores} hand=4C,8D thrown=QC,9D starter=7C count=6"
    line += " pile=6H history=1:KH,0:7D,1:7H,0:7S,reset,1:6H legal=4C,8D"
    assert Champion().play(parse_request(line)) == card


def endings(rng):
    """Games near their end, in which the seat on turn has a choice and the other one card."""
    for seed in itertools.count():
        game = Game(seed=seed, scores=[rng.randint(104, 119) for _ in "ab"])
        while game.winner is None and game.deal.number == 1:
            if len(game.deal.hands[1 - game.turn]) == 1 and len(set(map(rank, game.legal))) > 1:
                yield game
                break
            game.apply(rng.choice(game.legal_moves()))


def outcome(game, seat, move):
    """Our score and minus theirs before the crib, with a win as the best of all."""
    scores, game = list(game.scores), game.copy()
    for event in game.apply(move):
        if getattr(event, "crib", False):
            return scores[seat], -scores[1 - seat]
        if isinstance(event, Won):
            return (999, 0) if event.side == seat else (0, -999)
        scores[getattr(event, "seat", 0)] += getattr(event, "points", 0)
    return max((outcome(game, seat, later) for later in game.legal_moves()), key=sum)


def test_against_one_card_it_never_plays_a_card_that_another_always_beats():
    decisive = 0
    for game in islice(endings(random.Random(1)), ENDINGS):
        seat, view = game.turn, game.view(game.turn)
        results = {move: [] for move in view.legal_moves()}
        for last in (c for c in view.unseen if value(c) > ruled_out(view)[1 - seat]):
            world, hands = game.copy(), list(game.deal.cards.hands)
            played = [card for by, card in view.played if by != seat]
            world.deal.thrown[1 - seat] = thrown = without(view.unseen, [last])[:2]
            world.deal.hands[1 - seat], hands[1 - seat] = (last,), (*played, last, *thrown)
            world.deal.cards = DealtCards(tuple(hands), view.starter)
            for move, found in results.items():
                found += outcome(world, seat, move)
        beaten = {
            move
            for move, other in permutations(results, 2)
            if results[move] != results[other]
            and all(map(operator.le, results[move], results[other]))
        }
        assert next(iter(evaluate([view])[0])) not in beaten, at_table(game).request()
        decisive += bool(beaten)
    assert decisive > ENDINGS / 10


def some_views(players, games):
    rng = random.Random(1)
    for seed in range(games):
        game = Game(Rules(players), seed, [80] * players)
        while game.winner is None:
            yield game.view(game.turn)
            game.apply(rng.choice(game.legal_moves()))


def test_its_moves_do_not_depend_on_the_processors_arithmetic():
    views = [view for players in (2, 3, 4) for view in some_views(players, 3)]
    code = "import sys, pickle; from bots.champion import evaluate;"
    code += "print(evaluate(pickle.load(sys.stdin.buffer)))"
    env = os.environ | {"OPENBLAS_CORETYPE": "Nehalem"}
    older = subprocess.check_output(
        [sys.executable, "-c", code], input=pickle.dumps(views), env=env
    )
    assert older.decode().strip() == repr(evaluate(views))
