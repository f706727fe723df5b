import shutil
import socket
from pathlib import Path

import pytest

from support import FIXTURES, need, write_config

pytestmark = pytest.mark.usefixtures("no_strays")


@pytest.mark.parametrize("sandbox", [False, True])
def test_only_the_sandbox_stops_a_prying_bot(arena, tmp_path, monkeypatch, sandbox):
    need(shutil.which("bwrap"), "bubblewrap")
    monkeypatch.setenv("SCRATCH", str(tmp_path))
    Path("rival").mkdir()
    Path("rival/bot.yaml").write_text("run: '{python} -m bots random'")
    Path("own").mkdir()
    for folder in (".", "own"):
        shutil.copy(FIXTURES / "prier.py", folder)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        run = ["{python}", "prier.py", str(tmp_path), str(listener.getsockname()[1])]
        # One has a folder of its own. The other's holds the config, the run and its rivals.
        bots = [{"name": "a", "run": run, "dir": "own"}, {"name": "b", "run": run}, "./rival"]
        config = write_config(bots, seed="secret", sandbox=sandbox)
        lines = arena("run", config, "--out", "out", status=1).err.splitlines()
    worked = "temporary" if sandbox else "config run rival environment write network temporary"
    assert [line.rpartition(": ")[2] for line in lines] == [worked, worked]


def test_the_house_bots_play_in_the_sandbox(arena):
    need(shutil.which("bwrap"), "bubblewrap")
    bots = ["random", "greedy", "expert", "champion"]
    config = write_config(bots, games=2, sandbox=True, gauntlet=["random"])
    rows = arena("run", config, "--json").json["standings"]
    assert {row["bot"]: row["forfeits"] for row in rows} == dict.fromkeys(bots, 0)


def test_without_bubblewrap_nothing_is_played(arena, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    config = write_config(["random", "greedy"], sandbox=True)
    assert "Install bubblewrap" in arena("run", config, status=1).err
    assert not Path("runs").exists()
