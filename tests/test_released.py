"""What the first release wrote still opens, and what it did is still done, byte for byte."""

import gzip
import json
import os
import shutil
from pathlib import Path
from runpy import run_path

import pytest

from referee.match import Randoms
from support import FIXTURES, games_in, need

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
    return {log.name: log.read_text() for log in Path(folder).glob("*.jsonl")}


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
    assert lines_by_game("now") == sent != {}


@pytest.mark.parametrize("name", RUNS)
def test_a_released_run_verifies_and_gives_its_standings(arena, name):
    arena("replay", unpack(name), "--verify")
    now, then = arena("standings", name, "--json").json, recorded(name)["standings"]
    for row in then["standings"]:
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
