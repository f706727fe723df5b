"""Write folders for another system, or open those that it wrote: `exchange.py write|read DIR`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROUND_ROBIN = Path(__file__).parents[2] / "configs" / "roundrobin.yaml"
SHORT = {"games": 4, "seed": 1, "rules": {"target": 31}, "sandbox": False}


def arena(*words, typed=""):
    done = subprocess.run(
        [sys.executable, "-P", "-m", "arena", *map(str, words)],
        input=typed,
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def games(folder):
    """Each log's games, without their clocks."""
    logs = {log.name: log.read_bytes().splitlines() for log in Path(folder).glob("*.jsonl")}
    return {name: [json.loads(line) | {"time": 0} for line in logs[name]] for name in logs}


def write():
    arena("new", "mybot")
    for name in ("a.txt", "B.txt", "data/z.txt"):  # which Windows would sort otherwise
        Path("mybot", name).parent.mkdir(exist_ok=True)
        Path("mybot", name).write_bytes(b"x")
    Path("c.yaml").write_text(json.dumps(SHORT | {"bots": ["./mybot", "random"]}))
    arena("run", "c.yaml", "--out", "run")
    arena("run", "c.yaml", "--out", "longer", "--games", 8)
    Path("league.json.txt").write_text(arena("league", "c.yaml", "--out", "league", "--json"))
    arena("play", "./mybot", "--seed", 1, "--out", "game", typed="\n1 2\nq\n")


def read():
    assert json.loads(arena("resume", "run", "--games", 8, "--json"))["warnings"] == []
    assert games("run") == games("longer") != {}
    then = json.loads(Path("league.json.txt").read_text())
    now = json.loads(arena("league", "c.yaml", "--out", "league", "--json"))
    assert (then["played"], now["played"], now["games"]) == (4, 0, 4)
    assert [each["version"] for each in now["entries"]] == [e["version"] for e in then["entries"]]
    Path("c.yaml").write_text(json.dumps(SHORT | {"bots": ["./mybot", "random", "greedy"]}))
    assert json.loads(arena("league", "c.yaml", "--out", "league", "--json"))["played"] == 8
    assert "The starter is" in arena("resume", "game", typed="\nq\n")


if __name__ == "__main__":
    action, folder = sys.argv[1:]
    if action == "write":
        Path(folder).mkdir(parents=True)
        os.chdir(folder)
        write()
        if os.name == "posix":
            arena("run", ROUND_ROBIN, "--out", "roundrobin")
    else:  # where it is moved to, as it would be on another machine
        moved = shutil.move(folder, f"{folder}-moved")
        os.chdir(moved)
        read()
