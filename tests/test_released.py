"""What the first release wrote still opens, and what it did is still done, byte for byte."""

import gzip
import json
import os
import re
import shutil
from pathlib import Path
from runpy import run_path

import pytest

from referee.match.randoms import Randoms
from support import FIXTURES, games_in, need, with_flat_comments

RELEASED = FIXTURES / "released"
CONFIGS = sorted(config.stem for config in RELEASED.glob("configs/*.yaml"))
RUNS = sorted(run.name.removesuffix(".json.gz") for run in RELEASED.glob("runs/*"))
lines_by_game = run_path(RELEASED / "record.py")["lines_by_game"]


def recorded(name):
    return json.loads(gzip.decompress((RELEASED / "runs" / f"{name}.json.gz").read_bytes()))


def unpack(name):
    Path(name).mkdir()
    for file, text in recorded(name)["files"].items():
        Path(name, file).write_text(text.replace("/recorded", os.getcwd()))
    return name


def logs(folder):
    """Each log's text, without the fields that have been added since, and without `more=`."""
    added = r',"(time":\[\[.*?\]\]|versions":\{.*?\}|restart_causes":\[\{.*?\}\])| more=\d+'
    texts = {log.name: re.sub(added, "", log.read_text()) for log in Path(folder).glob("*.jsonl")}
    return {name: with_flat_comments(text) for name, text in texts.items()}


def without_more(games):
    return {game: [line.partition(" more=")[0] for line in lines] for game, lines in games.items()}


def as_far_as(known, figures):
    """`figures` without the keys that `known` lacks."""
    if isinstance(known, dict):
        return {key: as_far_as(value, figures[key]) for key, value in known.items()}
    if isinstance(known, list):
        return [as_far_as(*pair) for pair in zip(known, figures, strict=True)]
    return figures


@pytest.mark.parametrize("name", CONFIGS)
def test_the_same_config_gives_the_same_logs_and_requests(arena, name):
    arena("run", RELEASED / "configs" / f"{name}.yaml", "--wire", "--out", "now")
    assert logs("now") == logs(unpack(name))
    # The release also began a game after a bot was out, which it never logged.
    logged = {
        f"game={Randoms(game['chance']).token(game['game'], seat)}"
        for games in games_in(name).values()
        for game in games
        if game.get("fault", {}).get("request") != ""
        for seat in range(len(game["seats"]))
    }
    sent = {game: lines for game, lines in recorded(name)["sent"].items() if game in logged}
    assert without_more(lines_by_game("now")) == without_more(sent) != {}


@pytest.mark.parametrize("name", RUNS)
def test_a_released_run_verifies_and_gives_its_standings(arena, name):
    arena("replay", unpack(name), "--verify")
    now, then = arena("standings", name, "--json").json, recorded(name)["standings"]
    assert {row["ms_per_move"] for row in now["standings"]} == {None}
    now = as_far_as(then, now)
    unplayed = any(fault["kind"] == "out" for fault in then["faults"])
    for row, today in zip(then["standings"], now["standings"], strict=True):
        if unplayed:  # the release counted games that were never played in its average pegs
            assert row.pop("avg_pegs") != today.pop("avg_pegs")
        if row["elo_ci"]:  # the release's own solver lost some digits here
            row["elo_ci"] = pytest.approx(row["elo_ci"], abs=1)
    assert now == then


@pytest.mark.parametrize(
    ("name", "flags"), [("run", ()), ("duel", ()), ("sandbox", ("--games", 6))]
)
def test_a_released_run_resumes_to_the_games_of_an_unbroken_one(arena, name, flags):
    if name == "sandbox":
        need(shutil.which("bwrap"), "bubblewrap")
        shutil.copytree(RELEASED / "mine", "mine")
    before = logs(unpack(name))
    arena("resume", name, *flags)
    assert before != logs(name) == logs(unpack(f"{name}-unbroken"))
    hidden = json.loads(Path(name, "run.json").read_text())["terms"]["hidden"]
    assert bool(hidden) == (name == "sandbox")
