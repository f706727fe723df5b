import random
from statistics import mean

import numpy as np
import pytest

from bots.champion import Champion, evaluate
from bots.champion import _plays as v
from bots.champion._model import FILE, Model, trained
from bots.champion._training.exact import exact_tables
from bots.champion._training.habits import habit_tables
from bots.champion._training.learning import Pupil
from bots.champion._training.lookahead import advance, opening
from bots.champion._training.passes import one_pass
from bots.champion._views import view_of
from bots.kit import parse_request, rank, show_points
from bots.practice import play_games
from referee._deck import Deck, Randoms
from referee._rounds import tables
from referee._rules import Game, Rules
from referee._table import Table, points_by_seat
from support import random_move, staged


def chances(hands, starter, plays, **options):
    game = staged(hands, starter, ask_lone_cards=True, **options)
    for card in plays.split():
        game.play(card)
    request = parse_request(
        Table(game, 1, 1, hands, Randoms("", len(hands))).request(), game.rules.target
    )
    return evaluate([request])[0]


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


def test_its_judgement_does_not_see_hidden_cards():
    one, other = (
        chances(["4C 5C TC KD", hand], "7S", "") for hand in ("4D 5D TD JD", "AH 2H 8H 9H")
    )
    assert one == other
    assert len(set(one.values())) == 4


def test_its_judgement_is_the_same_alone_as_in_a_batch():
    requests, chance = [], random.Random(1)
    for table in tables(Rules(), "ab", b"batch", range(1, 4)):
        while table.game.winner is None:
            requests.append(parse_request(table.request()))
            table.move(random_move(table.game, chance))
    assert evaluate(requests) == [evaluate([request])[0] for request in requests]


def test_self_play_is_like_strong_play_and_its_chances_come_true():
    played = [t for t in tables(Rules(), "ab", b"self", range(1, 301)) if t.seats[0] == "a"]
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


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_outscores_greedy_at_any_table(players):
    bots = ["champion", "greedy", "greedy"][: 3 if players == 3 else 2]
    outcomes = play_games(bots, 240 if players == 3 else 90, seed="test", players=players)
    assert mean(outcome.scores[0] - mean(outcome.scores[1:]) for outcome in outcomes) > 0


def test_the_trainers_look_ahead_keeps_step_with_the_referee():
    model, chance = trained(), random.Random(1)
    for number in range(300):
        deck = Deck(Rules(), b"step", number)
        game = Game(Rules(), deck.first_dealer, deck.shuffle, ask_lone_cards=True).start()
        table = Table(game, 1, 1, "ab", deck.randoms)
        game.scores[:] = chance.choice((0, 113)), chance.choice((0, 113))
        for _ in range(2):
            table.move(random_move(game, chance))
        deal = game.deal
        seats = (1 - deal.dealer, deal.dealer)
        kept, thrown = (
            np.array([[[rank(card) - 1 for card in cards[seat]] for seat in seats]])
            for cards in (deal.hands, deal.thrown)
        )
        shows = np.array([[show_points(deal.hands[seat], deal.cards.starter) for seat in seats]])
        start = np.array([[game.scores[seat] for seat in seats]])
        lines = opening(start, kept, thrown, np.array([rank(deal.cards.starter) - 1]), shows)
        while not lines.over()[0]:
            ours, referees = lines.mover[0].tolist(), view_of(model, parse_request(table.request()))
            (card,) = random_move(game, chance)
            slot = ours[v.HAND].index(rank(card) - 1)
            ours[v.HAND] = sorted(ours[v.HAND])
            assert ours == referees
            lines = advance(model, lines, np.array([slot]))
            table.move([card])
        heels = 2 * (deal.cards.starter[0] == "J")
        pegged = [deal.pegged[seats[0]], deal.pegged[seats[1]] - heels]
        assert np.minimum(lines.scores(), 121).tolist() == np.minimum(start + pegged, 121).tolist()


def test_the_model_is_small_and_training_is_seeded_and_matches_the_referees_scoring():
    assert FILE.stat().st_size < 5 << 20
    data = dict(np.load(FILE, allow_pickle=False))
    assert all(np.array_equal(table, data[name]) for name, table in exact_tables().items())

    def learn():
        nets = (Model(data).pegging, Model(data).forecast)
        pupils = [
            Pupil(
                type(net)([w.copy() for w in net.weights]),
                *([w * 0 + 1 for w in net.weights] for _ in "ab"),
            )
            for net in nets
        ]
        return one_pass(data, *pupils, [1], 40, 0.001)

    (pegging, _, counts), (again, _, _) = learn(), learn()
    assert np.array_equal(pegging.net.weights[0], again.net.weights[0])
    assert not np.array_equal(pegging.net.weights[0], data["pegging0"])
    assert habit_tables(data["show"], counts)["wins"] == pytest.approx(data["wins"], abs=0.2)
