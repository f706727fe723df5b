"""The champion's training."""

import subprocess
import sys

import numpy as np
import pytest

from bots.champion import evaluate
from bots.champion._training.exact import exact_tables
from bots.champion._training.habits import _wins, habit_tables, no_habits
from bots.champion._training.imitation import fit_habits
from bots.champion._training.learning import Inputs, trainer_of
from bots.champion._training.lessons import Practice, as_matrix, dealt
from bots.champion._training.multiplayer import train_multiplayer
from bots.champion._training.passes import first_trainers, one_pass
from bots.champion.judges import new_judge
from bots.champion.model import FILE, HABITS, trained
from bots.champion.multiplayer.model import model_file, trained_multiplayer
from bots.champion.multiplayer.plays import MultiplayerPlays
from bots.champion.plays import Plays
from bots.champion.rollouts.player import Player
from bots.champion.rollouts.worlds import card_set
from bots.house.expert import Expert
from bots.kit import parse_request
from referee.cribbage.cards import place, rank
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.fast import bits
from referee.fast.seat_view import SeatView
from support import ROOT, at_table


def shapes(tables):
    return {name: table.shape for name, table in tables.items()}


def after_the_throws(players):
    """The same deal on the rule book and for practice."""
    game = Game(Rules(players), "practice", [30] * players, dealer=players - 1)
    cards = game.deal.cards
    hands = list(map(card_set, cards.hands))
    deal = dealt(hands, place(cards.starter), place(cards.extra or "AC"), game.scores)
    for _ in range(players):
        throw = game.legal_moves()[0]
        game.apply(throw)
        deal.move(card_set(throw))
    return game, deal


def weigher_for(players):
    model = trained() if players == 2 else trained_multiplayer(players)
    return (Plays if players == 2 else MultiplayerPlays)(model), model.pegging


@pytest.mark.parametrize(("players", "experts"), [(2, ()), (3, ()), (3, (1,)), (4, (0, 2))])
def test_practice_gives_each_card_what_the_rule_book_does(players, experts):
    def usual_move(game):
        if game.turn in experts:
            return [Expert().play(parse_request(at_table(game).request()))]
        return next(iter(evaluate([game.view(game.turn)])[0]))

    game, deal = after_the_throws(players)
    practice = Practice(weigher_for(players)[0], Player(new_judge()))
    lessons = practice.play(deal, np.random.default_rng(1).normal(0, 3, (16, 4)), experts)
    assert len(lessons) > 2
    seen = SeatView()
    deal.see(0, seen)
    for played in seen.plays[: seen.played]:
        options = {rank(card): card for card in reversed(game.legal)}
        if game.turn not in experts and len(options) > 1:
            for (_, card), ending in zip(
                sorted(options.items()), lessons.pop(0).endings, strict=True
            ):
                trial = game.copy()
                trial.apply([card])
                while trial.deal.number == 1:
                    trial.apply(usual_move(trial))
                ending.see(0, seen)
                assert seen.scores[:players] == list(trial.scores)
        game.apply([bits.name_of(played)])
    assert not lessons


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_trainer_makes_of_a_lessons_rows_what_the_champion_made_of_them(players):
    weigher, layers = weigher_for(players)
    estimates = []
    lessons = Practice(weigher, Player(new_judge())).play(
        after_the_throws(players)[1],
        np.zeros((16, 4)),
        note=lambda view: estimates.append(list(weigher.estimates)),
    )
    assert len(lessons) > 2
    for lesson, said in zip(lessons, estimates, strict=True):
        size = len(lesson.bases)
        inputs = Inputs(as_matrix(lesson.rows[:1]), as_matrix(lesson.rows[1:]), np.zeros(size, int))
        outputs = trainer_of(layers).forward(inputs)[2][:, 0]
        assert lesson.bases + lesson.scale * outputs == pytest.approx(said[:size], abs=1e-6)


def test_a_pass_for_two_is_seeded_and_its_tables_match_the_referees_scoring():
    data = dict(np.load(FILE, allow_pickle=False))
    assert all(np.array_equal(table, data[name]) for name, table in exact_tables().items())

    def learn():
        trainers = map(trainer_of, (trained().pegging, trained().forecast))
        return one_pass(data, *trainers, [1], 20, 0.001)

    (pegging, forecast, counts), (again, _, _) = learn(), learn()
    assert np.array_equal(pegging.layers[0], again.layers[0])
    assert not np.array_equal(pegging.layers[0], data["pegging0"])
    assert not np.array_equal(forecast.layers[0], data["forecast0"])
    assert counts["totals"].sum() > 50


def test_training_for_more_is_seeded_and_makes_tables_like_those_that_are_stored():
    first, again = (train_multiplayer(trained(), 3, 1, (1, 1), games=20, deals=60) for _ in "ab")
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert shapes(first) == shapes(np.load(model_file(3)))
    assert shapes(fit_habits(trained(), np.random.default_rng(1), 1, 10)) == shapes(np.load(HABITS))
    assert sum(file.stat().st_size for file in ROOT.glob("bots/champion/**/*.npz")) < 10**7


def test_new_nets_are_as_wide_as_the_trained_ones():
    fresh = first_trainers(np.random.default_rng(1))
    for trainer, layers in zip(fresh, (trained().pegging, trained().forecast), strict=True):
        assert [each.shape for each in trainer.layers] == [each.shape for each in layers]


def test_the_table_of_chances_follows_exactly_from_how_deals_turn_out():
    # In every deal pone makes 10 and the dealer 16, with no pegs. Pone counts first.
    counts = no_habits()
    counts["totals"][0, 10, 16] = 1
    wins = _wins(counts["totals"], counts["races"])

    def pone_wins(pone, dealer):
        return pone + 10 >= 121 or (dealer + 16 < 121 and not pone_wins(dealer + 16, pone + 10))

    assert wins.tolist() == [[pone_wins(a, b) for b in range(121)] for a in range(121)]


def test_training_starts_from_tables_of_the_shapes_that_are_stored():
    stored = np.load(FILE)
    for name, table in habit_tables(stored["show"], no_habits()).items():
        assert (table.shape, np.isfinite(table).all()) == (stored[name].shape, True), name


@pytest.mark.slow
def test_the_training_command_writes_every_file():
    command = [
        sys.executable,
        "-m",
        "bots.champion._training",
        "--length",
        "0.0001",
        "--out",
        "new",
    ]
    subprocess.run(command, check=True, timeout=240, capture_output=True)
    for file in FILE, HABITS, model_file(3), model_file(4):
        assert shapes(np.load("new" / file.relative_to(FILE.parent))) == shapes(np.load(file))
