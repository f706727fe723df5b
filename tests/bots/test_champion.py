import random
import subprocess
import sys
from statistics import mean

import numpy as np
import pytest

from bots.champion import Champion, evaluate, winning_chance
from bots.champion.model import trained
from bots.champion.parts import forecasts
from bots.kit import parse_request, show_points
from bots.practice import play_games
from referee.cribbage.cards import DECK, in_order
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase, View
from referee.formats.protocol import as_text
from referee.match.table import points_by_seat
from support import at_table, staged, tables


def chances(hands, starter, plays, **options):
    game = staged(hands, starter, plays, **options)
    return evaluate([parse_request(at_table(game).request(), game.rules.target)])[0]


@pytest.mark.parametrize("target", [61, 121, 181])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_pegs_out_when_it_can(target, players):
    hands = ["TC 9C 8C 7C", "5D 4D 3D KD", "QH 8H 7H 6H", "QS 8S 7S 6S"][:players]
    found = chances(
        hands, "AC", "TC", dealer=players - 1, scores=[target - 2] * players, target=target
    )
    assert next(iter(found)) == ("5D",)
    assert found["5D",] == pytest.approx(1)
    assert found["KD",] < 0.99


def test_as_dealer_needing_two_with_pone_sure_to_show_out_it_keeps_pegging_cards():
    # J-Q-K-K is the better hand, but it would never be counted.
    line = "discard seat=1 dealer=1 scores={} hand=AC,4D,JS,QH,KC,KD throw=2"
    thrown = Champion().discard(parse_request(line.format("117,119")))
    assert not {"AC", "4D"} & set(thrown)
    assert Champion().discard(parse_request(line.format("0,0"))) != thrown


def test_as_pone_with_enough_in_hand_it_refuses_a_risk():
    # Pairing the 8 pegs 2, which pone does not need, and a third 8 would give the dealer 6.
    hands = ["4C 8C KC KD", "8D 2H 3H 9S"]
    assert next(iter(chances(hands, "7S", "4C 8D", scores=[117, 115]))) != ("8C",)
    assert next(iter(chances(hands, "7S", "4C 8D", scores=[40, 40]))) == ("8C",)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_judges_a_live_game_exactly_as_it_does_the_bare_request_line(players):
    """A line holds no hidden card, so nothing else of the game can have reached the judge."""
    table, rng = at_table(Game(Rules(players), seed=1)), random.Random(1)
    views, lines = [], []
    while table.game.winner is None:
        views.append(table.game.view(table.game.turn))
        lines.append(table.request())
        table.move(rng.choice(table.game.legal_moves()))
    assert [parse_request(line).view for line in lines] == views
    code = "import sys, bots.champion as c, bots.kit as k;"
    code += "print(c.evaluate([k.parse_request(line) for line in sys.stdin]))"
    apart = subprocess.check_output([sys.executable, "-c", code], input=as_text(lines), text=True)
    assert apart.strip() == repr(evaluate(views))


def test_its_judgement_is_the_same_alone_as_in_a_batch():
    requests, rng = [], random.Random(1)
    for table in tables(Rules(), "ab", b"batch", range(1, 4)):
        while table.game.winner is None:
            requests.append(parse_request(table.request()))
            table.move(rng.choice(table.game.legal_moves()))
    assert evaluate(requests) == [evaluate([request])[0] for request in requests]


def test_self_play_is_like_strong_play_and_its_chances_come_true():
    played = [t for t in tables(Rules(), "ab", b"self", range(1, 301)) if t.fixture.seats[0] == "a"]
    said, going = [], played
    while going := [table for table in going if table.game.winner is None]:
        requests = [parse_request(table.request()) for table in going]
        for table, found in zip(going, evaluate(requests), strict=True):
            move, chance = next(iter(found.items()))
            said.append((chance, table.game.turn, table.game))
            table.move(move)
    totals = np.sum([points_by_seat(table.game) for table in played], (0, 1))
    means = [*totals[1:4] / totals[0], *totals[5:] / totals[4]]
    assert means == pytest.approx([3.5, 8.0, 4.7, 2.0, 8.1], abs=0.35)
    assert 1 - trained().wins[0, 0] == pytest.approx(0.56, abs=0.01)
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        band = [(c, game.winner == seat) for c, seat, game in said if low <= c <= low + 0.2]
        assert mean(c for c, _ in band) == pytest.approx(mean(won for _, won in band), abs=0.05)


@pytest.mark.parametrize(("players", "games", "pegs"), [(2, 200, 4), (3, 360, 0.5), (4, 200, 1.5)])
def test_it_outscores_greedy_by_a_clear_margin_at_any_table(players, games, pegs):
    bots = ["champion", "greedy", "greedy"][: 3 if players == 3 else 2]
    outcomes = play_games(bots, games, seed="test", players=players)
    assert mean(outcome.scores[0] - mean(outcome.scores[1:]) for outcome in outcomes) > pegs


def test_cribs_are_worth_what_it_expects_of_its_throws():
    rng, errors = random.Random(1), []
    for _ in range(10_000):
        deck = rng.sample(DECK, 18)
        crib, said = [], []
        for seat in (0, 1):
            hand = in_order(deck[6 * seat : 6 * seat + 6])
            found = forecasts(View(Rules(), Phase.THROW, seat, seat, 1, 1, (30, 30), hand))
            throw = max(found, key=found.get)
            crib += throw
            said.append(found[throw].crib)
        errors.append(mean(show_points(crib, cut, True) for cut in deck[12:]) - np.array(said))
    assert np.mean(errors, 0) == pytest.approx([0, 0], abs=0.06)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_winning_chance_at_a_score_favours_the_leader_and_adds_up(players):
    sides = Rules(players).sides

    def chance(own, others, seat=0):
        return winning_chance([others if n % sides else own for n in range(players)], 0, seat)

    assert sum(chance(50, 60, seat) for seat in range(sides)) == pytest.approx(1)
    assert 0 < chance(40, 60) < chance(60, 60) < chance(80, 60) < 1
    assert (chance(121, 60), chance(121, 60, seat=1)) == (1, 0)
    with pytest.raises(ValueError, match="no seat 4"):
        chance(0, 0, seat=4)
