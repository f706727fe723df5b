"""The sandbox's limits, whose code it is for, and clocks beside a greedy neighbour."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import trio

from arena import api
from arena.errors import ArenaError
from referee.formats.faults import Crash, Timeout
from referee.match.settings import BotSpec, MatchSettings, Sandbox
from referee.processes.preparing import start_once
from support import (
    ARENA,
    PYTHON_BOT,
    as_folder,
    as_repository,
    as_zip,
    bot_files,
    hog_files,
    league_config,
    need,
    write_config,
)

pytestmark = pytest.mark.usefixtures("no_strays")
QUICK = "--target", 15
THROW = "discard game=1 deal=1 seat=0 dealer=1 scores=0,0 hand=3C,4D,5H,9S,JD,KC throw=2\n"


@pytest.fixture(autouse=True)
def bubblewrap():
    need(shutil.which("bwrap"), "bubblewrap")


def prying_files():
    """A bot that leaves a file here whenever it is built or run outside the sandbox."""
    touch = f"touch {Path.cwd()}/pried 2>/dev/null"
    run = [f"{touch}; exec {{python}} -S -E bot.py"]
    keys = {"build": ["sh", "-c", f"{touch}; true"], "run": ["sh", "-c", *run]}
    return bot_files() | {"bot.yaml": json.dumps(keys)}


COMMANDS = [
    ("run", "--bot", "BOT", "--bot", "random", "--games", 2, *QUICK),
    ("duel", "BOT", "random", "--max-games", 2, *QUICK),
    ("compare", "BOT", "random", "--games", 2, *QUICK),
    ("check", "BOT"),
]


@pytest.mark.parametrize(
    ("command", "bot"), list(zip(COMMANDS, ["{git: ./theirs}", "theirs.zip"] * 2, strict=True))
)
def test_an_archive_or_a_repository_is_built_and_run_in_the_sandbox(arena, command, bot):
    as_zip("theirs.zip", prying_files())
    as_repository("theirs", prying_files())
    words = [bot if word == "BOT" else word for word in command]
    status = int(command[0] == "duel")  # since it is undecided
    arena(*words, status=status)
    assert not Path("pried").exists()
    arena(*words, "--no-sandbox", status=status)
    assert Path("pried").exists()


@pytest.mark.parametrize("bot", ["./mine", "mine@HEAD"])
def test_the_users_own_bot_is_not(arena, bot):
    as_repository("mine", prying_files())
    as_zip("theirs.zip", bot_files())
    arena("run", "--bot", bot, "--bot", "theirs.zip", "--games", 2, *QUICK)
    assert Path("pried").exists()


def test_the_api_a_resumed_run_and_a_persons_table_keep_to_that(arena):
    as_zip("theirs.zip", prying_files())
    api.duel("theirs.zip", "random", out="duel", max_games=2, target=15)
    api.run({"bots": ["theirs.zip", "random"], "games": 2}, out="run")
    plan = json.loads(Path("run/run.json").read_text())
    plan["terms"] |= {"hidden": None, "sandbox": None}  # as the third release wrote it
    Path("run/run.json").write_text(json.dumps(plan | {"version": 3}))
    arena("resume", "run", "--games", 4)
    at_table = [*ARENA, "play", "theirs.zip"]
    cache = os.environ | {"XDG_CACHE_HOME": os.path.abspath(".cache")}
    for flags, has_pried in ([], False), (["--no-sandbox"], True):
        played = subprocess.run([*at_table, *flags], input=b"", capture_output=True, env=cache)
        assert b"crib" in played.stdout
        assert Path("pried").exists() == has_pried


def test_with_no_sandbox_nothing_of_a_strangers_is_run(arena, monkeypatch, tmp_path):
    as_zip("theirs.zip", prying_files())
    monkeypatch.setenv("PATH", str(tmp_path))
    for words in ("duel", "theirs.zip", "random"), ("check", "theirs.zip"), ("play", "theirs.zip"):
        said = " ".join(arena(*words, status=1).err.split())
        assert "Install bubblewrap" in said
        assert "pass --no-sandbox" in said
    with pytest.raises(ArenaError, match="runs only in the sandbox"):
        api.duel("theirs.zip", "random")
    assert not Path("pried").exists()


LIMITS = [
    ("leaks 20", {"memory": "100MB"}, "more than its 100 MB of memory"),
    ("leaks 2000", {}, "more than its 1,536 MB of memory"),
    ("forks 300", {}, "more than its 256 processes and threads"),
    ("threads 9", {"processes": 8}, "more than its 8 processes and threads"),
    ("forks 100", {"processes": 4}, "more than its 4 processes and threads"),
    ("writes 3", {"disk": "2MB"}, "more than its 2 MB of disk"),
    ("writes 100", {}, "more than its 512 MB of disk"),
]


@pytest.mark.parametrize(("habit", "keys", "cause"), LIMITS)
def test_passing_a_limit_is_the_entrys_fault_and_the_limit_is_named(arena, habit, keys, cause):
    as_folder("entries/hog", hog_files(habit))
    config = league_config(sandbox=True, move_time=20, **keys)
    (entry,) = arena("league", config, "--out", "league", "--json").json["entries"]
    assert entry["state"] == "broken"
    assert cause in entry["problem"].partition("Cause: ")[2]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("i=0; while :; do i=$((i+1)); head -c 1M /dev/zero >$i; done", "8 MB of disk"),
        ("yes >one", "8 MB of disk"),
        ("yes >/tmp/one", "8 MB of disk"),
        ("i=0; while :; do i=$((i+1)); : >$i; done", "8 MB of disk"),
        ("for i in 3 4 5; do eval exec $i\\>f; rm f; head -c 4M /dev/zero >&$i; done; sleep 9",
             "8 MB of disk"),
        ("for i in $(seq 300); do sleep 60 & done; wait", "256 processes"),
        ("tail /dev/zero", "1,536 MB of memory"),
    ],
)  # fmt: skip
def test_a_build_is_held_to_the_limits_and_leaves_nothing(arena, script, cause):
    files = hog_files("needs 0", build=["sh", "-c", script])
    as_zip("entries/hog.zip", files)
    config = league_config(sandbox=True, disk="8MB")
    (entry,) = arena("league", config, "--out", "league", "--json").json["entries"]
    assert (entry["state"], "Cause: Its build" in entry["problem"]) == ("broken", True)
    assert cause in entry["problem"]
    assert cause in arena("run", write_config(["entries/*", "random"], disk="8MB"), status=1).err
    assert [
        *Path("league/entries").glob("*/*"),
        *Path(".cache/cribbage-arena/bots").iterdir(),
    ] == []


def hog(habit):
    folder = as_folder(tempfile.mkdtemp(dir="."), hog_files(habit)).resolve()
    return BotSpec(habit, [*PYTHON_BOT, *habit.split()], str(folder))


@pytest.mark.parametrize("sandbox", [None, Sandbox()])
@pytest.mark.parametrize("habit", ["needs 3", "sleeps 3", "delegates 3"])
async def test_a_bot_that_is_too_slow_or_sleeps_times_out(nursery, habit, sandbox):
    settings = MatchSettings(move_time=0.1, sandbox=sandbox)
    with closing(await start_once(nursery, hog(habit), settings)) as process:
        assert (await process.exchange(THROW, 1, 0.1)).fault.reason is Timeout.SILENT


@pytest.mark.parametrize("sandbox", [None, Sandbox()])
async def test_a_bot_that_is_kept_from_its_core_does_not(nursery, sandbox):
    settings, core = MatchSettings(move_time=0.1, sandbox=sandbox), min(os.sched_getaffinity(0))
    with (
        closing(await start_once(nursery, hog("processes 8"), MatchSettings())) as rival,
        closing(await start_once(nursery, hog("needs 0.7"), settings)) as honest,
    ):
        await rival.exchange(THROW, 1, 10)
        tops = [psutil.Process(each._child.pid) for each in (rival, honest)]
        for process in (each for top in tops for each in (top, *top.children(recursive=True))):
            process.cpu_affinity([core])
        began = time.monotonic()
        assert (await honest.exchange(THROW, 1, 0.1)).fault is None
        assert time.monotonic() - began > 0.1


@pytest.mark.parametrize("habit", ["threads 4", "processes 4"])
async def test_a_bot_that_works_out_of_turn_is_stopped_between_its_requests(nursery, habit):
    with closing(await start_once(nursery, hog(habit), MatchSettings(sandbox=Sandbox()))) as bot:
        own = psutil.Process(bot._child.pid)
        for _ in range(2):
            assert (await bot.exchange(THROW, 1, 10)).fault is None
            with trio.fail_after(20):
                while {each.status() for each in own.children(recursive=True)} != {"stopped"}:
                    await trio.sleep(0.02)
        assert {len(each.cpu_affinity()) for each in own.children(recursive=True)} == {1}
        await bot.quit(10)
        assert bot.status() == 0


async def test_a_bot_that_breaks_free_of_that_is_killed(nursery, monkeypatch):
    monkeypatch.setattr("referee.processes.restraint._GIVE_UP_AT", 0.2)
    monkeypatch.setattr("referee.processes.restraint.CpuRestraint._signal", lambda *_: None)
    settings = MatchSettings(sandbox=Sandbox())
    with closing(await start_once(nursery, hog("widens 2"), settings)) as bot:
        await bot.exchange(THROW, 1, 10)
        with trio.fail_after(30):
            while bot.status() is None:
                await trio.sleep(0.02)
        assert (await bot.exchange(THROW, 1, 10)).fault.reason is Crash.OUT_OF_TURN


def test_its_author_is_told_and_nobody_else(arena):
    as_folder("entries/hog", hog_files("threads 2"))
    as_folder("entries/plain", hog_files("needs 0"))
    figures = arena("league", league_config(sandbox=True), "--out", "league", "--json").json
    hog, plain = (entry["notes"] for entry in figures["entries"])
    assert ("works out of turn" in hog[0], plain, figures["faults"]) == (True, [], [])
    assert not any("out of turn" in page.read_text() for page in Path("league").rglob("*.html"))
