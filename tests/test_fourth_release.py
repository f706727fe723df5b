"""The folders that the fourth release wrote still open, and go on from where they were."""

import io
import json
import re
from pathlib import Path

import pytest

from bots.house import HOUSE
from leagues import table_of
from support import agrees, lay_out_recorded

pytestmark = pytest.mark.usefixtures("no_strays")
LEAGUE = "league", "c.yaml", "--out", "out"


def by_id(text):
    return {row["ID"]: row for row in table_of(text)}


def grades(arena):
    return by_id(arena("standings", "out", "--csv").out)


def edit_list(old, new):
    Path("class.csv").write_text(Path("class.csv").read_text().replace(old, new))


@pytest.mark.parametrize("name", ["open", "closed"])
def test_its_class_has_the_same_table_links_and_grades(arena, name):
    then = lay_out_recorded("released-4", name)
    for _ in "before it is converted", "after":
        now = arena("standings", "out", "--json").json
        for key in "standings", "entries", "matches", "phase":
            assert agrees(then["figures"][key], now[key])
        assert agrees(by_id(then["grades"]), grades(arena))
        assert by_id(arena(*LEAGUE, "--links").out) == by_id(then["links"])
        assert arena(*LEAGUE, "--json").json["played"] == 0
    assert json.loads(Path("out/league.json").read_text())["version"] == 4


def test_its_open_classs_work_follows_its_people(arena):
    then = by_id(lay_out_recorded("released-4", "open")["grades"])
    edit_list("bokafor@example.edu,Games 101,Owls", "bokafor@example.edu,Games 101,")
    edit_list("cadler@example.edu,Games 101,", "cadler@example.edu,Games 101,Swifts")
    edit_list("druiz@example.edu,Games 101,", "druiz@example.edu,Games 101,Swifts")
    arena(*LEAGUE)
    versions = {key: row["version"] for key, row in then.items()}
    versions["50106"] = versions["50105"]
    assert {key: row["version"] for key, row in grades(arena).items()} == versions


def test_its_closed_class_has_a_gradebook_that_no_edit_moves(arena):
    then = by_id(lay_out_recorded("released-4", "closed")["grades"])
    marks = {key: round(100 * float(r["yardstick_win_rate"] or 0), 2) for key, r in then.items()}
    for _ in "before the edit", "after":
        book = by_id(arena("standings", "out", "--gradebook").out)
        assert {key: float(row["Cribbage"]) for key, row in book.items()} == marks
        edit_list("Owls", "")
        assert arena(*LEAGUE, "--json").json["played"] == 0


def test_a_new_house_bot_after_the_close_has_not_handed_in_late(arena, monkeypatch):
    then = by_id(lay_out_recorded("released-4", "closed")["grades"])
    monkeypatch.setattr("bots.house._REVISIONS", dict.fromkeys(HOUSE, 99))
    said = arena(*LEAGUE).err
    assert [name for name in HOUSE if re.search(f"{name}.* handed in late", said)] == []
    assert agrees(then, grades(arena))


def test_its_rating_opens_and_goes_on(arena):
    then = lay_out_recorded("released-4", "rating")["figures"]

    def counts(figures):
        keys = "games", "won", "decisions", "forfeits"
        return {each["bot"]: [each[key] for key in keys] for each in figures["ratings"]}

    assert counts(arena("rate", "--logs", "out", "--json").json) == counts(then)
    resumed = arena("resume", "out", "--games", 8, "--json")
    assert (resumed.json["games"], "mine has changed" in resumed.err) == (16, False)
    assert "careful" not in Path("out/run.json").read_text()


def test_its_game_with_counted_hands_goes_on_from_the_same_position(arena, monkeypatch):
    then = lay_out_recorded("released-4", "counted")["printed"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" + "1 2\n1\n2\n3\n4\n" * 60))
    now = arena("resume", "out").out
    held = then.rpartition("You hold")[2].splitlines()[0]
    assert held in now
    claims = json.loads(Path("out/sitting.json").read_text())["game"]["claims"]
    assert claims.items() > {("18", 1), ("19", 3)}
    assert "Counting: you were right in" in now
