"""python tests/benchmarks/fairness.py [GAMES]: honest bots in a league, beside greedy rivals."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean

from harness import HERE, SCRATCH, show

sys.path.insert(0, str(HERE.parent))
from support import ARENA, as_folder, hog_files

GAMES = int(sys.argv[1]) if sys.argv[1:] else 200
ENDLESS = "sh -c 'i=0; while :; do i=$((i+1)); head -c 10M /dev/zero >$i; done'"
RIVALS = {
    "threads": hog_files("threads 16"),
    "processes": hog_files("processes 16"),
    "leak": hog_files("leaks 200 unchecked"),
    "forks": hog_files("forks 300 unchecked"),
    "build": hog_files("needs 0", build=ENDLESS),
}


def league(name, entries, games):
    """Play a league with the default limits. Gives its figures, and its folder."""
    for bot, files in entries.items():
        as_folder(f"{name}/entries/{bot}", files)
    config = {"bots": ["entries/*"], "games": games, "move_time": "200ms", "rules": {"target": 21}}
    Path(name, "league.yaml").write_text(json.dumps(config))
    command = [*ARENA, "league", f"{name}/league.yaml", "--out", f"{name}/out", "--json"]
    return json.loads(subprocess.run(command, capture_output=True).stdout), Path(name, "out")


def work_done(folder):
    """By log, the searcher's mean seconds on a core for a move."""
    found = {}
    for log in sorted(folder.glob("logs/*searcher*")):
        games = map(json.loads, log.read_text().splitlines()[1:])
        deals = [deal for game in games for deal in game["deals"]]
        said = [float(text) for deal in deals for text in deal.get("comments", {}).values()]
        found[log.name.rpartition("-")[0]] = mean(said)
    return found


os.chdir(SCRATCH.name)
figures, _ = league("clocks", {"honest": hog_files("needs 0.4"), **RIVALS}, GAMES)
rows = {row["bot"]: row for row in figures["standings"]}
for entry in figures["entries"]:
    row = rows.get(entry["bot"], {"games": 0, "forfeits": 0, "restarts": 0})
    played = "{games} games, {forfeits} forfeits, {restarts} restarts".format(**row)
    show(entry["bot"], (entry["problem"] or played).splitlines()[0])

searcher = {"searcher": hog_files("searches 0.85")}
_, folder = league("alone", searcher | {"plain": hog_files("needs 0")}, 10)
(alone,) = work_done(folder).values()
_, folder = league("search", searcher | RIVALS, 20)
for match, work in work_done(folder).items():
    show(f"{match}, of its work alone", f"{work / alone:.0%}")
