import json
from itertools import pairwise
from pathlib import Path
from statistics import mean

import pytest

from arena.analysis.games import BotGame, GameDecisions
from arena.store.logfile import LogFile
from bots.house import house_bot
from referee.cribbage.cards import DECK, rank
from referee.cribbage.scoring import show_points
from referee.formats.log import encode, read_deals
from support import write_log

SIX = ["2C", "5H", "9H", "TH", "JH", "KS"]


def test_review_orders_the_house_bots_as_their_win_rates_do(arena):
    for pair in pairwise(["champion", "expert", "greedy", "random"]):
        log = write_log(f"{pair[0]}.jsonl", {name: house_bot(name) for name in pair}, 14)
        review = arena("review", log, "--json").json
        assert tuple(row["bot"] for row in review["bots"]) == pair
    worst = review["costliest"][0]
    assert f"throws {' '.join(worst['move'])}" in arena(*worst["replay"].split()[1:]).out
    text = arena("review", log, "--sample", 3, "--bot", "random").out
    assert "a sample of 3 games from 14" in text
    assert "not the truth" in text


def test_review_blames_a_careless_throwers_discards_and_not_its_play(arena):
    careless = house_bot("expert")
    careless.discard = house_bot("random").discard
    log = write_log("a.jsonl", {"sound": house_bot("expert"), "careless": careless}, 20)
    sound, careless = arena("review", log, "--json").json["bots"]
    assert careless["discards"] > 5 * sound["discards"]
    assert careless["plays"] < 1.5 * sound["plays"]


def test_cards_that_a_seat_could_not_see_change_no_judgement():
    movers = {"a": house_bot("random"), "b": house_bot("greedy")}
    log = LogFile(write_log("a.jsonl", movers, 20, target=3))  # these end before any show
    compared = 0
    for record in log.games():
        (deal, *later) = read_deals(record)
        if later or len(deal.plays.split()) == 8:
            continue
        before = GameDecisions(BotGame(record.seats[0], log, record)).as_played()
        unused = [card for card in DECK if card not in " ".join([*deal.hands, deal.starter])]
        for old, new in zip(deal.thrown[1].split(), unused, strict=False):
            deal.hands[1] = deal.hands[1].replace(old, new)
            deal.thrown[1] = deal.thrown[1].replace(old, new)
        record.deals = encode([deal])
        after = GameDecisions(BotGame(record.seats[0], log, record)).as_played()
        assert [j.best for j in before] == [j.best for j in after]
        assert [j.chance for j in before] == pytest.approx([j.chance for j in after], abs=1e-5)
        compared += 1
    assert compared > 3


def test_advise_ranks_all_throws_and_its_hand_mean_is_a_plain_enumeration(arena):
    throws = arena("advise", *SIX, "--pone", "--scores", "60,70", "--json").json["throws"]
    assert len({json.dumps(throw["cards"]) for throw in throws}) == 15
    chances = [throw["win_chance"] for throw in throws]
    assert chances == sorted(chances, reverse=True)
    for throw in throws:
        kept = [card for card in SIX if card not in throw["cards"]]
        shows = [show_points(kept, starter) for starter in DECK if starter not in SIX]
        assert throw["hand_mean"] == pytest.approx(mean(shows), abs=1e-12)
        assert (throw["hand_least"], throw["hand_best"]) == (min(shows), max(shows))
    assert len(arena("advise", *SIX, "--dealer").out.splitlines()) > 15


@pytest.mark.parametrize(
    ("cards", "why"),
    [
        ([*SIX[:5], "2c"], "2C is given twice"),
        ([*SIX[:5], "1X"], "'1X' is not"),
        (SIX[:5], "not 5"),
    ],
)
def test_advise_names_what_is_wrong_with_the_cards(arena, cards, why):
    assert why in arena("advise", *cards, "--dealer", status=2).err


def test_review_takes_a_folder_of_any_table_size_and_names_a_habit(arena):
    Path("logs").mkdir()
    leader = house_bot("expert")
    sound = leader.play
    leader.play = lambda r: sound(r) if r.pile else min(r.legal, key=lambda c: abs(rank(c) - 5))
    write_log("logs/2.jsonl", {"fives": leader, "a": house_bot("expert")}, 30)
    write_log("logs/3.jsonl", {name: house_bot("greedy") for name in "abc"}, 6, players=3)
    write_log("logs/4.jsonl", {name: house_bot("greedy") for name in "bc"}, 4, players=4)
    bots = {row["bot"]: row for row in arena("review", "logs", "--json").json["bots"]}
    assert {name: row["games"] for name, row in bots.items()} == {
        "fives": 30,
        "a": 36,
        "b": 10,
        "c": 10,
    }
    fives = bots["fives"]
    assert fives["habits"][0]["habit"] == "leads"
    assert fives["plays_ci"][0] < fives["plays"] < fives["plays_ci"][1]
    assert sum(habit["cost"] for habit in fives["habits"]) == pytest.approx(
        fives["total"], rel=0.12
    )
    assert "Leads. Game" in arena("review", "logs", "--bot", "FIVES", "--sample", 5).out
    flags = "review", "logs", "--bot", "fives", "--sample", 3, "--json"
    listed = arena(*flags, "--habit", "Leads").json
    (leads,) = (
        each for each in arena(*flags).json["bots"][0]["habits"] if each["habit"] == "leads"
    )
    assert len(listed["mistakes"]) == leads["mistakes"]
    assert leads["worst"] in listed["mistakes"]
    assert "throws to its own crib; throws" in arena(*flags, "--habit", "crib", status=2).err


def test_a_position_told_by_a_person_is_judged_as_its_request_is(arena):
    line = "play seat=0 dealer=0 scores=111,117 hand=4C,8D thrown=QC,9D starter=7C count=6 pile=6H"
    asked = arena("advise", "--request", f"{line} history=1:KH,0:7D,1:7H,0:7S,reset,1:6H", "--json")
    assert [move["cards"] for move in asked.json["moves"]] == [["8D"], ["4C"]]
    rest = "--dealer --scores 111-117 --starter 7C --thrown QC 9D --played KH 7D 7H 7S 6H".split()  # noqa: SIM905
    for hand in ("4C 8D", "4c 7♦ 7♠ 8d"):
        assert arena("advise", hand, *rest, "--json").json == asked.json
    assert "after 7H it is your turn" in arena("advise", "4C 8D 7D 2C", *rest, status=2).err
    assert "which is missing" in arena("advise", "--request", line, status=2).err
    after_go = "advise 2 A --pone --starter 3 --played K,5,Q,go"
    assert "count 25 after K 5 Q" in " ".join(arena(*after_go.split()).out.split())


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        ("KH", "you lead, since the crib is theirs, and KH is not your card"),
        ("4C", "after 4C it is the opponent's turn, so add"),
        ("4C 8D", "after 4C it is the opponent's turn, and 8D is your card"),
        ("8D KH 4C 9S TH", "after 9S it is your turn, and TH is not one"),
    ],
)
def test_an_impossible_play_is_given_its_true_cause(arena, played, cause):
    flags = "--pone", "--starter", "7C", "--played", played
    assert cause in arena("advise", "4C 8D AS 2H", *flags, status=2).err
