import json
from statistics import mean

import pytest

from arena.analysis import judge_game
from arena.store import LogFile
from bots.house import house_bot
from referee.cribbage import DECK, show_points
from referee.formats import encode, read_deals
from support import write_log

SIX = ["2C", "5H", "9H", "TH", "JH", "KS"]


def test_review_orders_the_house_bots_as_their_win_rates_do(arena):
    costs = {}
    for pair in (("champion", "expert"), ("greedy", "random")):
        log = write_log(f"{pair[0]}.jsonl", {name: house_bot(name) for name in pair}, 20)
        review = arena("review", log, "--json").json
        costs |= {row["bot"]: row["total"] for row in review["bots"]}
    assert sorted(costs, key=costs.get) == ["champion", "expert", "greedy", "random"]

    worst = review["costliest"][0]
    assert f"throws {' '.join(worst['move'])}" in arena(*worst["replay"].split()[1:]).out
    text = arena("review", log, "--sample", 3, "--bot", "random").out
    assert "a sample of 3 games from 20" in text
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
        before = [j for j in judge_game(log.header.rules, record) if j.view.seat == 0]
        unused = [card for card in DECK if card not in " ".join([*deal.hands, deal.starter])]
        for old, new in zip(deal.thrown[1].split(), unused, strict=False):
            deal.hands[1] = deal.hands[1].replace(old, new)
            deal.thrown[1] = deal.thrown[1].replace(old, new)
        record.deals = encode([deal])
        after = [j for j in judge_game(log.header.rules, record) if j.view.seat == 0]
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
