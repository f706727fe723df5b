"""Ratings from decisions."""

import random
from pathlib import Path

import pytest
from msgspec.structs import replace

from arena import api
from arena.analysis.games import BotGame, judge_game
from arena.analysis.rating import rate
from arena.analysis.review import costs_of
from arena.analysis.totals import Totals
from arena.stats.censoring import GameSample, MeanCost, SampledGame
from bots.champion import evaluate
from bots.house import house_bot
from ratings import RULES, Log, made_up, records_of
from referee.cribbage.rules import Rules
from referee.fast import COMPILED
from referee.formats.log import FaultRecord, new_header
from referee.match.replay import Replay
from support import play_out, tables, write_log


def rated(judged, **fields):
    return rate(list(records_of(judged, **fields)), judged)


def test_a_game_cut_short_is_filled_in_from_those_that_went_on():
    games = [SampledGame(n, (1, 0) if n < 3 else None) for n in range(4)]
    cost = MeanCost(GameSample(games))
    for game in games:
        cost.add(game, (1, 0), 0.1)
    cost.add(games[3], (2, 0), 0.3)
    assert cost.mean == pytest.approx(0.4)
    assert list(cost.residuals().values()) == pytest.approx([0] * 4)


@pytest.mark.parametrize(("chance", "size"), [(0.02, 0.2), (0.2, 0.15), (0.9, 0.05)])
def test_the_interval_covers_a_bot_that_errs_rarely_or_often(chance, size):
    rng, covered = random.Random(1), 0
    for _ in range(200):
        costs = [[rng.expovariate(1 / size) * (rng.random() < chance)] for _ in range(100)]
        low, high = Totals(made_up("x", costs)).win_rate_interval
        covered += low <= 0.5 - chance * size <= high
    assert covered >= 184


def test_shared_cards_tell_apart_bots_that_fresh_ones_do_not():
    rng = random.Random(1)
    luck = [rng.expovariate(10) for _ in range(100)]
    for cards, is_apart in (("same", True), ("other", False)):
        worse = made_up("worse", [[each + 0.01] for each in luck], cards)
        found = rated(worse + made_up("better", [[each] for each in luck]))
        assert [each.bot for each in found.ratings] == ["better", "worse"]
        assert found.ratings[0].apart_from_next is is_apart
        assert ("too close to call" in found.headline) != is_apart
        low, high = found.ratings[0].gap_to_next_ci
        assert found.ratings[0].gap_to_next == pytest.approx(0.01, abs=1e-5)
        assert (low > 0, high > 0.01, found.ratings[1].gap_to_next) == (is_apart, True, None)


def test_pegs_order_only_those_bots_whose_ratings_are_too_low_to_tell_apart():
    bots = {"wild": (0.6, 4), "weak": (0.7, 2), "sound": (0.1, 5), "fair": (0.3, 6)}
    found = rated(
        [g for bot, (cost, pegs) in bots.items() for g in made_up(bot, [[cost]] * 20, pegs=pegs)]
    )
    assert [each.bot for each in found.ratings] == ["sound", "fair", "weak", "wild"]
    assert [each.by_pegs for each in found.ratings] == [False, False, True, False]
    assert [each.pegs_a_deal for each in found.ratings] == [5, 6, 2, 4]


def test_moves_after_a_hint_flatter_nobody():
    (rating,) = rated(made_up("you", [[0.05, 0.01, 0.05, 0]] * 4, hinted=(1, 3))).ratings
    assert (rating.win_rate, rating.hinted) == (0.3, 8)


def test_a_take_back_whose_first_choice_was_not_kept_is_charged():
    found = rated(made_up("you", [[0.05]] * 4, unknown_take_backs=2), taken_back=2)
    assert (found.ratings[0].win_rate, found.ratings[0].won) == (0.39, None)
    assert "taken back" in found.warnings[0]


def champions_game():
    champion = house_bot("champion")
    played = tables(RULES, ["you", "champion"], b"k", range(1, 2))[:1]
    (record,) = play_out(played, {"you": champion, "champion": champion})
    return record, next(each for each in Replay(RULES, record).decisions() if each.view.seat == 0)


def total(record):
    log = Log(path=Path(), header=new_header(["you", "champion"], RULES, 0))
    return sum(each.counted_cost for each in judge_game(BotGame("you", log, record)).departures)


def test_a_person_is_rated_on_the_move_that_they_first_chose():
    record, throw = champions_game()
    worst = list(evaluate([throw.view])[0])[-1]
    assert total(record) == 0
    assert total(replace(record, first_choices={throw.request: " ".join(worst)})) > 0.02


def test_a_forfeit_costs_what_the_worst_move_would_have():
    record, throw = champions_game()
    table = tables(RULES, ["you", "champion"], b"k", range(1, 2))[0]
    table.forfeit(0)
    forfeited = replace(table.record(), fault=FaultRecord(0, "malformed", request=throw.request))
    worst = " ".join(list(evaluate([throw.view])[0])[-1])
    assert total(forfeited) == total(replace(record, first_choices={throw.request: worst}))


def test_in_a_review_short_games_do_not_make_a_bot_look_better():
    rules, greedy, costs = Rules(), house_bot("greedy"), {}
    for forfeits in (False, True):
        played = tables(rules, "ab", b"k", range(1, 41 if COMPILED else 11))
        cut = played[::2] if forfeits else []
        for table in cut:
            table.forfeit(table.game.turn)
        records = play_out(played, {"a": greedy, "b": greedy})
        for table in cut:
            records[played.index(table)].fault = FaultRecord(table.game.turn, "crash", request="?")
        log = Log(path=Path(), header=new_header(["a", "b"], rules, 0))
        judged = [judge_game(BotGame("a", log, record), share=0) for record in records]
        costs[forfeits] = costs_of("a", Totals(judged), explained=0)
    assert costs[True].total > 0.8 * costs[False].total
    assert (costs[True].forfeits > 0, costs[False].forfeits) == (True, 0)


def test_the_command_its_resumption_its_logs_and_the_api_agree(arena, no_strays):
    flags = "--games", 4, "--target", 31, "--seed", 1, "--out", "o", "--json"
    figures = arena("rate", "random", "champion", *flags).json
    champion, random_bot = figures["ratings"]
    assert (champion["bot"], champion["win_rate"], champion["games"]) == ("champion", 0.5, 4)
    assert random_bot["win_rate"] == pytest.approx(
        0.5 - sum(random_bot["costs"].values()), abs=1e-5
    )
    assert random_bot["win_rate"] < 0.45
    assert figures["headline"] in Path("o/ratings.html").read_text()
    assert arena("rate", "--logs", "o", "--json").json == figures
    assert api.rate(logs="o").to_dict() == figures
    played = api.rate(["random", "champion"], "p", 1, games=4, target=31, seed=1)
    assert played.to_dict() == figures
    assert arena("resume", "o", "--games", 6, "--json").json["games"] == 12


def test_logs_that_are_not_against_champion_are_refused(arena):
    greedy = house_bot("greedy")
    write_log("other.jsonl", {"a": greedy, "b": greedy}, 2, target=31)
    assert "no game of two players against" in arena("rate", "--logs", "other.jsonl", status=2).err
    write_log("fake.jsonl", {"a": house_bot("champion"), "champion": house_bot("random")}, 2)
    assert "not today's champion" in arena("rate", "--logs", "fake.jsonl", status=2).err
    assert "either the bots" in arena("rate", status=2).err
