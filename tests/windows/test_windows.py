"""What is particular to Windows. `.ci/windows` runs these under Wine."""

import os
import re
import shutil
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import closing
from pathlib import Path
from runpy import run_path
from urllib.request import urlopen

import pytest

from arena import api
from arena.store.durable import write_atomically
from arena.store.folder import RunFolder
from referee.processes.system import changed_at, command_line
from support import (
    FIXTURES,
    ROOT,
    as_folder,
    family,
    games_in,
    league_config,
    logged_bytes,
    script_bot,
    start,
    wait_for,
    write_config,
)

pytestmark = pytest.mark.usefixtures("no_strays")
LINUX = Path(os.environ["ARENA_TEST_LINUX"])
EXCHANGE = Path(__file__).with_name("exchange.py")
SHORT = {"target": 31}
BOT = FIXTURES / "bot.py"


def whole(*words, **options):
    process = start(*words, stdin=subprocess.PIPE, **options)
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out


@pytest.mark.parametrize(("engine", "games"), [("compiled", 500), ("plain", 10)])
def test_the_readmes_round_robin_gives_the_games_of_linux(monkeypatch, engine, games):
    monkeypatch.setenv("ARENA_PLAIN", str(int(engine == "plain")))
    assert whole("--version").split()[-1] == engine
    whole("run", ROOT / "configs/roundrobin.yaml", "--games", games, "--out", "o")
    theirs = games_in(LINUX / "roundrobin")
    assert len(theirs) == 6
    assert games_in("o") == {log: played[:games] for log, played in theirs.items()}


def test_folders_that_linux_wrote_go_on_here_with_the_same_versions():
    shutil.copytree(LINUX, "moved")
    os.chdir("moved")
    (LINUX / "mybot").rename(LINUX / "gone")  # as it would be on another machine
    try:
        run_path(str(EXCHANGE))["read"]()
    finally:
        (LINUX / "gone").rename(LINUX / "mybot")


def test_a_killed_arena_leaves_nothing_and_its_run_is_resumed(arena):
    bots = [script_bot("leaves-children dawdles", "parent"), script_bot(name="other")]
    write_config(bots, games=200, rules=SHORT, tables=8)
    with start("run", "run.yaml", "--out", "o", "--jobs", 1, stdin=subprocess.PIPE) as run:
        wait_for(lambda: logged_bytes("o"))
        assert "in use" in arena("resume", "o", status=2).err
        assert len(family()) >= 10
        run.kill()
    wait_for(lambda: not family(), 10)
    assert 0 < sum(map(len, games_in("o").values())) < 200
    assert arena("resume", "o", "--json").json["games"] == 200
    arena("replay", "o", "--verify")
    assert sorted(os.listdir("o")) == ["parent-vs-other.jsonl", "run.json"]


def test_ctrl_c_keeps_the_games_so_far():
    write_config([script_bot("dawdles"), script_bot(name="other")], games=9000, tables=8)
    source = """
import glob, signal, sys, threading, time
from arena.cli import main
def press():
    while not glob.glob("o/*.jsonl"):
        time.sleep(0.1)
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=press).start()
sys.exit(main(["run", "run.yaml", "--out", "o"]))
"""
    run = start(program=[sys.executable, "-c", source], stdin=subprocess.PIPE)
    said = run.communicate()[1]
    games = sum(map(len, games_in("o").values()))
    assert (run.returncode, games > 0) == (130, True)
    assert f"The {games} games so far are safe" in said


def test_backslashes_drive_letters_and_each_kind_of_program_start_a_bot(arena):
    source = BOT.read_text().replace("\n", "\r\n")
    as_folder("slashes", {"bot.yaml": r"run: '{python} .\code\bot.py'", "code/bot.py": source})
    as_folder("drive", {"bot.yaml": f"run: {sys.executable} {BOT}\r\n"})
    as_folder("batch", {"bot.yaml": "run: ./bot", "bot.cmd": f'@"{sys.executable}" "{BOT}"'})
    Path("lone.py").write_text(f"#!/usr/bin/python3\n{BOT.read_text()}")
    bots = [r".\slashes", os.path.abspath("drive"), "batch", "lone.py"]
    write_config([*bots, "random"], games=2, rules=SHORT, gauntlet=["random"])
    found = arena("run", "run.yaml", "--json").json
    assert (found["games"], found["faults"]) == (8, [])


@pytest.mark.parametrize("name", ["bot.exe", "bot"])
def test_the_c_starter_plays_from_the_program_that_its_compiler_names(arena, name):
    arena("new", "mine", "--lang", "c")
    Path("tools").mkdir()
    Path("tools/cc.cmd").write_text(f'@copy "{LINUX.with_name("starter.exe")}" {name}')
    with Path("mine/bot.yaml").open("a") as file:
        file.write(f"env: {{PATH: '{os.path.abspath('tools')}'}}")
    assert "ready to play" in arena("check", "mine").out


@pytest.mark.parametrize("name", ["con", "a:b", "data/NUL.txt", "C:evil.py", "end."])
def test_an_archive_with_a_name_that_windows_forbids_is_refused(arena, name):
    with zipfile.ZipFile("theirs.zip", "w") as archive:
        archive.writestr("bot.py", "")
        archive.writestr(name, "")
    said = arena("duel", "theirs.zip", "greedy", "--no-sandbox", status=2).err
    assert "has a name that this system does not allow" in said


def test_bots_may_have_names_that_files_may_not(arena):
    assert "does not allow" in arena("new", "con", status=2).err
    bots = [{"name": name, "run": "greedy"} for name in ("con", "a:b", "Zoë")]
    arena("league", league_config(bots, games=2), "--out", "o")
    assert len(list(Path("o/site/bots").iterdir())) == 3
    write_config(bots, games=2, rules=SHORT)
    arena("run", "run.yaml", "--out", "r", "--wire")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "Zo\\xeb" in whole("standings", "r", env=ascii_only)
    assert "Zoë" in whole("standings", "r", "--csv", encoding="utf-8")


def test_the_sandbox_is_refused(arena):
    said = arena("duel", "greedy", "random", "--sandbox", status=None).err
    assert "The sandbox needs Linux" in said


def test_a_file_that_is_open_is_replaced_once_it_is_closed():
    Path("file").write_text("old")
    reader = Path("file").open()  # noqa: SIM115
    threading.Timer(0.3, reader.close).start()
    write_atomically(Path("file"), b"new")
    assert (reader.closed, Path("file").read_text()) == (True, "new")


def test_a_folder_has_one_writer():
    with closing(RunFolder.create(Path("o"))), pytest.raises(api.ArenaError, match="in use"):
        RunFolder(Path("o"))
    RunFolder(Path("o")).close()


def test_an_edit_counts_as_a_change_and_not_the_files_creation():
    Path("file").write_text("on time")
    time.sleep(0.2)
    deadline = time.time()
    time.sleep(0.2)
    assert changed_at(Path("file")) < deadline
    Path("file").write_text("late")
    assert changed_at(Path("file")) > deadline


def test_a_command_is_quoted_for_powershell():
    assert command_line("arena", r"runs\a", "it's $x") == r"arena runs\a 'it''s $x'"


def test_the_api_rates_and_the_table_is_served():
    assert api.rate("greedy", "rated", games=2, target=31).ratings[0].games == 2
    with start(
        "play", "greedy", "--web", 0, stdin=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as table:
        address = wait_for(lambda: re.search(r"http://[\d.:]+/", table.stdout.readline()))[0]
        with urlopen(address) as page:
            assert b'id="hand"' in page.read()
        table.kill()


def test_the_tutorial_can_be_followed_to_its_end():
    """There is no git for Wine, so a copy of the folder stands for its commit."""
    shown = ""
    text = (ROOT / "docs/tutorial.md").read_text("utf-8")
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.S | re.M):
        if language == "diff":
            old, new = ("".join(re.findall(f"(?m)^[{sign}](.*\n)", block)) for sign in "-+")
            Path("mybot/bot.py").write_text(Path("mybot/bot.py").read_text().replace(old, new))
        elif language == "yaml":
            Path("sweep.yaml").write_text(block)
        elif block.startswith("git "):
            shutil.copytree("mybot", "mybot@HEAD")
        else:
            block = re.sub(r"(?m)^arena (run|compare) .*", r"\g<0> --games 2", block)
            block = re.sub(r"(?m)^arena review .*", r"\g<0> --sample 10", block)
            for line in block.replace("--games 20000", "--games 200").splitlines():
                line = re.sub("^arena", "python -m arena", line)
                done = subprocess.run(line, shell=True, input=b"", capture_output=True)
                assert done.returncode == 0 or "--positions" in line, done.stderr
                shown += done.stdout.decode("cp1252")
    for words in (
        "is stronger than greedy",
        "is no worse than",
        "CRIB=0.5",
        "\ndiscard ",
        "differ",
    ):
        assert words in shown
