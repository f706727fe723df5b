"""The contests that the third release wrote still open, and go on from where they were."""

import csv
import io
import json
from pathlib import Path

import pytest

from support import agrees, games_in, lay_out_recorded, untimed, with_flat_comments

pytestmark = pytest.mark.usefixtures("no_strays")
LEAGUE = "league", "c.yaml", "--out", "out"


def logs():
    return {str(log): log.read_bytes() for log in Path("out/logs").rglob("*.jsonl")}


def versions(figures):
    return {entry["bot"]: (entry["version"], entry["state"]) for entry in figures["entries"]}


def links(text):
    return {row["name"]: row["link"] for row in csv.DictReader(io.StringIO(text))}


@pytest.mark.parametrize("name", ["open", "final", "closed"])
def test_its_contest_is_read_with_the_same_table_versions_and_links(arena, name):
    then = lay_out_recorded("released-3", name)
    record = Path("out/league.json").read_bytes()
    now = arena("standings", "out", "--json").json
    assert agrees(then["figures"]["standings"], now["standings"])
    assert (now["phase"], versions(now)) == (then["figures"]["phase"], versions(then["figures"]))
    assert links(arena(*LEAGUE, "--links").out) == links(then["links"])
    assert Path("out/league.json").read_bytes() == record


def test_its_open_contest_takes_in_an_acknowledged_upload_and_plays_only_its_matches(arena):
    then, before = lay_out_recorded("released-3", "open")["figures"], logs()
    now = arena(*LEAGUE, "--json").json
    assert versions(now).pop("cy")[1] == "playing"
    assert versions(now) | {"cy": None} == versions(then) | {"cy": None}
    assert (now["played"], before.items() <= logs().items()) == (4 * 4, True)
    assert json.loads(Path("out/league.json").read_text())["version"] == 4


def test_its_final_goes_on_from_the_middle_to_the_games_of_an_unbroken_one(arena):
    lay_out_recorded("released-3", "final")
    before, played = logs(), sum(map(len, games_in("out/logs/final-1").values()))
    now = arena(*LEAGUE, "--json").json
    games = games_in("out/logs/final-1", with_flat_comments)
    assert (now["phase"], now["played"]) == ("closed", 10 * 12 - played)
    assert 0 < played < 10 * 12
    assert all(logs()[log].startswith(text) for log, text in before.items())
    unbroken = lay_out_recorded("released-3", "closed")["figures"]
    assert agrees(untimed(unbroken["standings"]), untimed(now["standings"]))
    assert (games, versions(now)) == (games_in("out/logs/final-1"), versions(unbroken))


def test_its_closed_contest_stays_closed(arena):
    then, before = lay_out_recorded("released-3", "closed")["figures"], logs()
    now = arena(*LEAGUE, "--json").json
    assert (now["phase"], now["played"], logs()) == ("closed", 0, before)
    assert agrees(then["standings"], now["standings"])
