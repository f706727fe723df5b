"""Cards, scores, bots and keys as people type them."""

import codecs
import re
import subprocess
from pathlib import Path

import pytest

from arena.config.config import read_config
from arena.ui.seat.choosing import read_move
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase, View
from support import ARENA, outcomes, start, write_config


@pytest.mark.parametrize(
    ("cards", "points"),
    [
        ("5♣ 5♦ 5♥ J♠ 5♠", 29),
        ("5♣\ufe0f,5♦\ufe0f,♥5,j♤,5♤", 29),
        ("5c5d5hJs 5s", 29),
        ("5 of clubs, 5 of diamonds, 5 of hearts, jack of spades, 5 of spades", 29),
        ("5 5 5 J 5", 28),
        ("5 5 5 JS 5", 28),
        ("2 4 6 8 10", 0),
    ],
)
def test_a_hand_is_counted_however_it_is_typed(arena, cards, points):
    counted = arena("score", *cards.split(), "--json").json
    assert (counted["points"], bool(counted["warnings"])) == (points, points != 29)


def test_advice_takes_bare_ranks_and_says_so(arena):
    said = arena("advise", *"569QQK", "--pone", "--scores", "64-61").out
    assert "on 64 against 61" in said
    assert "allows for no flush" in said
    assert not re.search(r"\b[569QK][CDHS]\b", said)
    assert "only four cards of the rank 5" in arena("score", *"55555", status=2).err


def test_a_person_may_name_a_card_by_its_sign_or_its_rank():
    hand = ("2C", "7H", "TD", "QC", "QS", "KS")
    view = View(Rules(), Phase.THROW, 0, 0, 1, 1, (0, 0), hand)
    for typed in ("q Q", "4 5", "Q♣\ufe0f, q♠", "queen of clubs qs"):
        assert read_move(typed, view) == ("QC", "QS")
    assert read_move("7 10", view) == ("7H", "TD")


def test_a_house_bot_may_be_run_in_capitals():
    config = read_config(Path(write_config([{"run": "EXPERT"}, {"name": "Greedy"}])))
    assert [bot.run[-1] for bot in config.bots] == ["expert", "greedy"]


@pytest.mark.parametrize(
    ("key", "near"),
    [("muggins", ""), ("best_of", ""), ("rank", ""), ("gmaes", "games"), ("num_games", "games")],
)
def test_a_key_is_suggested_only_where_it_is_near(arena, key, near):
    for keys in ({key: 1}, {"rules": {key: 1}})[: 1 if near else 2]:
        said = arena("run", write_config(["greedy", "random"], **keys), status=2).err
        assert "".join(re.findall(r"Did you mean `(\w+)`", said)) == near


def test_a_table_for_excel_is_the_same_with_a_byte_order_mark():
    outcomes("Zoë", "b", 1, 2, 3)
    plain, marked = (
        subprocess.check_output([*ARENA, "standings", ".", f]) for f in ("--csv", "--excel")
    )
    assert marked == codecs.BOM_UTF8 + plain
    assert "Zoë".encode() in plain


def test_a_person_counts_each_of_their_own_shows_and_the_score_is_the_referees(arena):
    with start(
        "play",
        "greedy",
        "--count",
        "--target",
        31,
        "--seed",
        2,
        "--out",
        "o",
        stdin=subprocess.PIPE,
    ) as game:
        told = game.communicate("\n1 2\n" + "0\n1\n2\n3\n4\n1 2\n" * 99)[0]
    asked = re.findall(
        r"(?s)Your (?:hand|crib) is (.{11}), with the starter (..)\..*?(Right|You counted)", told
    )
    missed = re.findall(
        r"(?s)You counted (\d+), and missed (\d+).*?Your \w+ .{11} scores (\d+)", told
    )
    assert len(asked) == told.count("Your hand ") // 2 + told.count("Your crib ") // 2 >= 2
    assert missed
    assert all(int(said) + int(more) == int(points) for said, more, points in missed)
    assert f"and missed {sum(int(more) for _, more, _ in missed)} points." in told
    assert "all by the rules" in arena("replay", "o", "--verify").out
