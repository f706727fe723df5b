"""Whole runs, with real workers and bots."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import ARENA, games_in, script_bot, write_config

pytestmark = pytest.mark.usefixtures("no_strays")
A, B, C = (script_bot(name=name) for name in "abc")


def test_a_run_of_house_bots_reports_what_its_logs_hold(arena):
    Path("bots").mkdir()  # a user's own package of that name must not shadow ours
    Path("bots/__init__.py").write_text("raise SystemExit('shadowed')")
    twin = {"name": "twin", "run": "greedy"}
    text = arena("run", write_config(["greedy", "random", twin], games=19)).out
    (folder,) = Path("runs").iterdir()
    assert text == arena("standings", folder).out
    assert "\x1b" not in text
    assert max(map(len, text.splitlines()[:-1])) <= 80
    figures = arena("standings", folder, "--json").json
    assert figures["games"] == 60
    assert figures["matches"][1]["wins"] == [10, 10]
    assert figures["standings"][-1]["bot"] == "random"
    arena(*text.splitlines()[-1].split()[1:])
    arena("replay", folder, "--verify")
    assert "never overwritten" in arena("run", "run.yaml", "--out", folder, status=2).err


@pytest.mark.parametrize("players", [2, 3, 4])
def test_one_seed_gives_the_same_games_for_any_jobs_and_tables(arena, players):
    bots = [A, script_bot("errs-sometimes"), C][: 3 if players == 3 else 2]
    for jobs, tables in ((1, 1), (2, 256)):
        write_config(bots, games=48, tables=tables, rules={"players": players})
        arena("run", "run.yaml", "--jobs", jobs, "--out", jobs)
    for folder in "12":
        arena("replay", folder, "--verify")
    one, two = (
        [g | {"fault": "fault" in g} for g in next(iter(games_in(f).values()))] for f in "12"
    )
    assert one == two
    assert len(one) == 48


def test_bad_bots_cost_only_their_own_games_and_their_authors_are_shown_why(arena):
    habits = ["plays-thrown", "nonsense", "hangs", "crashes leaves-children", "floods", "twice"]
    habits += ["endless-line", "not-utf8", "closes-stdout", "dies-in-batch"]
    bad = [script_bot(habit) for habit in habits]
    keys = {"gauntlet": ["a"], "games": 6, "max_faults": 2, "move_time": 0.5}
    text = arena("run", write_config([A, B, *bad], **keys), "--out", "with").out
    arena("run", write_config([A, B], **keys), "--out", "without")
    assert games_in("with")["a-vs-b.jsonl"] == games_in("without")["a-vs-b.jsonl"]
    for words in ("request: discard game=", "reply:   banana", r"stderr:  \x1b[2J[red]last words"):
        assert words in text
    assert "hangs forfeited 4 games more without playing" in text
    rows = {row["bot"]: row for row in arena("standings", "with", "--json").json["standings"]}
    assert {name for name, row in rows.items() if row["forfeits"] == 6} == set(habits[:-1])
    assert rows["a"]["forfeits"] == rows["dies-in-batch"]["forfeits"] == 0
    assert rows["dies-in-batch"]["restarts"] > 0
    arena("replay", "with", "--verify")


def test_if_any_bot_cannot_start_nothing_is_played_and_each_cause_is_named(arena):
    Path("plain.sh").write_text("echo ready")
    build = [sys.executable, "-c", "import sys; sys.exit('line 3: bad token')"]
    bots = [A, script_bot("refuses"), {"run": "./absent"}, {"run": "./plain.sh"}]
    bots += [{"name": "built", "run": "./x", "build": build}]
    bots += [{"name": "rusty", "run": "./x", "build": "rustc x.rs", "env": {"PATH": "/nowhere"}}]
    error = arena("run", write_config(bots), status=1).err
    for words in (
        "not for me",
        "no program",
        "not executable",
        "line 3: bad token",
        "Install Rust",
    ):
        assert words in error
    assert not Path("runs").exists()


def test_names_and_comments_stay_text_and_the_seed_stays_with_the_referee(arena):
    name = "../[red]\x1b[31m:smile:"
    spy = "import os, sys; open('seen', 'a').write(repr((sys.argv, os.environ)));"
    spy += "os.execv(sys.argv[1], sys.argv[1:])"
    talker = {"name": name, "run": [sys.executable, "-c", spy, *script_bot("comments").run]}
    config = write_config([talker], seed="hush-hush")
    text = arena("run", config, "--bot", "random", "--out", "o", "--wire", "--jobs", 1).out
    (log,) = Path("o").glob("*.jsonl")
    told = arena("replay", log, "--game", 1).out
    assert r"../[red]\x1b[31m:smile:" in text
    assert r"# <b>\x1b[31mhmm" in told
    assert "\x1b" not in text + told
    assert json.loads(log.read_text().splitlines()[0])["bots"] == [name, "random"]

    (wire,) = Path("o/wire").glob("*.1-*.seat0.*")
    assert "hush" not in wire.read_text() + Path("seen").read_text()
    hello, *requests = arena("replay", log, "--game", 1, "--requests", 0).out.splitlines()
    sent = [line[2:] for line in wire.read_text().splitlines() if line[0] == ">"]
    token = requests[0].split()[1]
    assert hello == sent[0]
    assert requests == [line.rsplit(" ", 1)[0] + " more=0" for line in sent if token in line]


def few_descriptors():
    import resource

    resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))


def test_many_bots_need_few_descriptors():
    write_config([script_bot(name=f"bot{n}") for n in range(6)], games=2)
    done = subprocess.run(
        [*ARENA, "run", "run.yaml", "--json", "--jobs", "2"],
        capture_output=True,
        preexec_fn=few_descriptors,
    )
    assert json.loads(done.stdout)["games"] == 30, done.stderr


def test_a_terminal_gets_a_progress_bar():
    master, terminal = os.openpty()
    write_config([script_bot("dawdles single", "dawdles"), A], games=4)
    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*ARENA, "run", "run.yaml"], stdout=terminal, stderr=terminal, env=env):
        shown = b""
        while b"Replay a game" not in shown:
            shown += os.read(master, 9999)
    os.close(master)
    os.close(terminal)
    assert b"games/s" in shown
    assert b"/4 " in shown


def test_a_duel_has_one_verdict_for_any_jobs_and_resumes(arena):
    duel = "duel", "greedy", "random", "--seed", 1, "--json"
    whole = arena(*duel, "--jobs", 2).json
    part = arena(*duel, "--jobs", 1, "--max-games", 20, "--out", "part", status=1).json
    rest = arena("resume", "part", "--games", 1000, "--jobs", 1, "--json").json
    assert (whole["verdict"], part["verdict"]) == ("stronger", "undecided")
    assert (rest["verdict"], rest["games"], rest["llr"]) == (
        "stronger",
        whole["games"],
        whole["llr"],
    )
    assert whole["gain_per_deal"]["hand"] > 2
    assert "greedy is stronger than random" in arena("resume", "part").out


def test_a_bot_is_not_stronger_than_itself(arena):
    assert "greedy is not stronger" in arena("duel", "greedy", "greedy", status=1).out


def test_a_long_run_on_the_plain_engine_says_once_how_to_go_faster(arena, monkeypatch):
    monkeypatch.setattr("arena.ui.terminal.progress.HOW_TO_COMPILE", "install a compiler")
    monkeypatch.setattr("arena.ui.terminal.progress._LONG_RUN", 0)
    assert arena("run", write_config([A, B], games=20)).err.count("install a compiler") == 1
