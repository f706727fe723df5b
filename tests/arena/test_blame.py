"""Whose fault a failure is, and what a change of limits does to a league."""

import contextlib
import errno
import os
import shutil
import signal
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from arena.config.league import read_league_config
from arena.league.folder import LeagueFolder
from arena.workers import Workers
from support import as_folder, bot_files, family, games_in, league_config, start, wait_for

pytestmark = pytest.mark.usefixtures("no_strays")


def update(arena, status=0):
    said = arena("league", "league.yaml", "--out", "league", "--json", status=status)
    return said.json, {entry["bot"]: entry["state"] for entry in said.json["entries"]}, said.err


def test_a_full_disk_is_the_organisers_and_the_entry_joins_next_time(arena, monkeypatch):
    as_folder("entries/ada", bot_files())
    league_config()
    with monkeypatch.context() as patch:
        full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        patch.setattr(shutil, "copyfile", Mock(side_effect=full))
        _, states, err = update(arena, status=1)
    assert (states, "No space left" in err) == ({"ada": "waiting"}, True)
    assert update(arena)[1] == {"ada": "playing"}


def test_a_missing_compiler_is_the_entrys_failure_and_the_organiser_is_told_its_package(
    arena, monkeypatch, tmp_path
):
    as_folder("entries/ada", bot_files() | {"bot.yaml": "build: go build\nrun: ./bot"})
    league_config()
    monkeypatch.setenv("PATH", str(tmp_path))
    _, states, err = update(arena)
    assert (states, "golang-go" in err) == ({"ada": "broken"}, True)


def test_forfeits_to_a_mistyped_clock_are_played_again_on_new_cards(arena):
    files = bot_files("single")
    late = "    unlucky = False\n    time.sleep(0.4 * os.path.exists('../../../../slow'))\n"
    files["bot.py"] = files["bot.py"].replace(
        '    unlucky = int(fields["random"]) % 150 == 0\n', late
    )
    as_folder("entries/ada", files)
    league_config(["entries/*"], move_time="200ms", games=2)
    update(arena)
    Path("slow").touch()
    league_config(["entries/*", "random"], move_time="200ms", games=2)
    assert update(arena)[0]["faults"][0]["kind"] == "timeout"
    ((log, old),) = games_in("league/logs").items()
    Path("slow").unlink()

    league_config(["entries/*", "random"], move_time="3s", games=2)
    figures, _, err = update(arena)
    assert (figures["faults"], figures["played"], figures["warnings"]) == ([], 2, [])
    assert "forfeited under the old limits" in err
    assert games_in("league/logs")[log][0]["deals"][0]["hands"] != old[0]["deals"][0]["hands"]
    assert games_in("league/logs/set-aside/1") == {log: old}
    league_config(["entries/*", "random"], move_time="2s", games=2)
    figures, _, _ = update(arena)
    assert (figures["played"], "`move_time` of 3,000 ms" in figures["warnings"][0]) == (0, True)


def test_a_version_that_fails_under_new_limits_is_broken_until_they_are_put_back(arena):
    files = bot_files()
    as_folder("entries/big", files | {"bot.py": "table = b'x' * (90 << 20)\n" + files["bot.py"]})
    as_folder("entries/small", files)
    league_config(memory="300MB")
    update(arena)
    as_folder("entries/big", {"bot.py": "a newer version, which is broken"})
    league_config(memory="60MB", games=6)
    figures, states, err = update(arena)
    assert (states, figures["standings"]) == ({"big": "broken", "small": "playing"}, [])
    assert "big has left the table" in err
    league_config(memory="300MB", games=6)
    figures, _, _ = update(arena)
    assert (figures["games"], figures["played"]) == (6, 2)


def test_what_the_sandbox_hides_does_not_grow_with_the_entries():
    sizes = set()
    for number in range(3):
        as_folder(f"entries/{number}", bot_files())
        league = LeagueFolder(Path("league"), read_league_config(Path(league_config(sandbox=True))))
        sizes.add(repr(league.sandbox()))
        league.close()
    (only,) = sizes
    assert os.path.abspath("entries") in only


def test_ctrl_c_while_the_site_is_written_shows_no_traceback():
    def publishing():
        return any(each.info["cmdline"][-2:] == ["arena.workers"] * 2 for each in described())

    def described():
        ours = {each.pid for each in family()}
        every = psutil.process_iter(["cmdline"], ad_value=[])  # one that has ended has none
        return (each for each in every if each.pid in ours)

    with start(
        "league", league_config(["greedy", "random"]), "--out", "league", process_group=0
    ) as run:
        wait_for(publishing)
        os.killpg(run.pid, signal.SIGINT)
        assert "Traceback" not in run.communicate()[1]
    assert run.returncode == 130


def test_ctrl_c_reaches_no_worker_that_is_still_loading():
    with contextlib.closing(Workers()) as worker:
        assert worker.ask((os.getsid, (0,))) != os.getsid(0)
