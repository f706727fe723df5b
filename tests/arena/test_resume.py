"""Stopping a run in every way, and going on with it."""

import contextlib
import gzip
import os
import random
import resource
import signal
import time
from pathlib import Path

import psutil
import pytest

from support import (
    family,
    games_in,
    logged_bytes,
    script_bot,
    slow,
    start,
    untimed,
    wait_for,
    workers,
    write_config,
)

pytestmark = pytest.mark.usefixtures("no_strays")
KILLS = int(os.environ.get("ARENA_TEST_KILLS", 3))
A, B, C = (script_bot(name=name) for name in "abc")


def figures(arena, folder):
    return untimed(arena("standings", folder, "--json").json["standings"])


@pytest.mark.parametrize("players", [2, slow(3), slow(4)])
def test_a_run_killed_again_and_again_ends_as_an_unbroken_one(arena, players):
    bots = [A, B, C][: 3 if players == 3 else 2]
    write_config(bots, games=10**6, rules={"players": players})
    rng = random.Random(players)
    for kill in range(KILLS):
        size = logged_bytes("o")
        with start(*(("resume", "o") if kill else ("run", "run.yaml", "--out", "o"))) as run:
            wait_for(Path("o/run.json").exists)
            if kill % 3:  # the other kills fall in the start-up
                wait_for(lambda size=size: logged_bytes("o") > size)
            time.sleep(rng.random() * (0.1 if kill % 3 else 0.8))
            run.kill()
        wait_for(lambda: not family(), 10)
    games = arena("standings", "o", "--json").json["games"] + 12
    arena("resume", "o", "--games", games)
    arena("run", "run.yaml", "--games", games, "--out", "whole")
    assert games_in("o") == games_in("whole")
    assert figures(arena, "o") == figures(arena, "whole")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_prints_the_standings_and_how_to_go_on(arena, stop):
    write_config([A, script_bot("ignores-sigterm leaves-children")], games=10**6)
    with start("run", "run.yaml", "--out", "o") as run:
        wait_for(lambda: logged_bytes("o"))
        refusal = arena("resume", "o", status=None).err
        run.send_signal(stop)
        out, err = run.communicate()
    assert "another arena" in refusal
    assert run.returncode == 130
    assert out == arena("standings", "o").out
    assert "arena resume o" in err


def test_no_bot_outlives_an_arena_killed_with_its_workers():
    write_config([A, script_bot("hangs ignores-sigterm leaves-children", "it")], move_time=100)
    with start("run", "run.yaml", "--out", "o", "--wire") as run:
        wait_for(lambda: any("> discard" in f.read_text() for f in Path("o").glob("wire/*-it.*")))
        doomed = [run, *workers()]
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for process in doomed:
                process.send_signal(number)
    assert wait_for(lambda: not family(), 10)


def test_a_stopped_referee_forfeits_nobody_and_a_dead_workers_block_is_played_again(arena):
    write_config([A, B], games=500, move_time=1)
    with start("run", "run.yaml", "--out", "o", "--jobs", 2) as run:
        wait_for(lambda: logged_bytes("o"))
        workers()[0].kill()
        everyone = family()
        for number, pause in ((signal.SIGSTOP, 2), (signal.SIGCONT, 0)):
            for process in everyone:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.send_signal(number)
            time.sleep(pause)
        run.communicate()
    assert run.returncode == 0
    arena("run", "run.yaml", "--out", "whole")
    assert games_in("o") == games_in("whole")
    assert [row["forfeits"] for row in figures(arena, "o")] == [0, 0]


def test_resume_mends_a_full_disk_a_torn_line_and_a_missing_game(arena):
    Path("mine").mkdir()
    Path("mine/bot.yaml").write_text(f"run: {A.run}")
    write_config(["./mine", B], games=60)
    arena("run", "run.yaml", "--out", "whole")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    with start("run", "run.yaml", "--out", "o", "--jobs", 1, preexec_fn=small_disk) as run:
        _, err = run.communicate()
    assert run.returncode == 1
    assert "mine-vs-b.jsonl: File too large" in err
    Path("run.yaml").unlink()
    assert arena("resume", "o").err == ""
    assert games_in("o") == games_in("whole")

    log = Path("o/mine-vs-b.jsonl")
    log.write_bytes(log.read_bytes()[:-100])
    Path("mine/notes.txt").write_text("new")
    assert "mine has changed" in arena("resume", "o").err
    assert games_in("o") == games_in("whole")

    lines = log.read_text().splitlines(True)
    log.write_text("".join(lines[:5] + lines[6:]))
    arena("resume", "o")
    assert figures(arena, "o") == figures(arena, "whole")
    assert "fewer than the 60" in arena("resume", "o", "--games", 10, status=2).err


def test_a_gzipped_log_is_unpacked_and_goes_on(arena):
    write_config([A, B], games=4)
    arena("run", "run.yaml", "--out", "o")
    log = Path("o/a-vs-b.jsonl")
    Path(f"{log}.gz").write_bytes(gzip.compress(log.read_bytes()))
    log.unlink()
    arena("resume", "o", "--games", 8)
    arena("run", "run.yaml", "--games", 8, "--out", "whole")
    assert games_in("o") == games_in("whole")
    assert not list(Path("o").glob("*.gz"))
