"""python tests/benchmarks/classes.py [SIZE...]: whole contests, from uploads to the site."""

import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

import psutil
from harness import HERE, SCRATCH, show

sys.path.insert(0, str(HERE.parent))
from leagues import Server, edit_config, in_seconds, links
from support import ARENA

SOURCE = (HERE / "instant.c").read_text()


def hold_contest(size):
    """Give its seconds, megabytes of disk and games."""
    os.mkdir(home := Path(SCRATCH.name, str(size)))
    os.chdir(home)
    Path("class.csv").write_text("name,id\n" + "".join(f"Person {n},{n}\n" for n in range(size)))
    config = {"entrants": "class.csv", "games": 20, "deadline": in_seconds(86_400)}
    Path("league.yaml").write_text(json.dumps(config | {"yardstick": "greedy"}))
    own, pages, memory, began = list(links().values()), [], 0, time.perf_counter()

    def upload(link):
        assert server.upload(link, f"{SOURCE}// {link}\n".encode(), "bot.c").status == 200

    with Server() as server, ThreadPoolExecutor(4) as pool:
        list(pool.map(upload, own))
        edit_config(deadline=in_seconds(0))
        process, index = psutil.Process(server.process.pid), ""
        while "The contest is closed" not in index:
            for link in random.choice(own), "/":
                asked = time.perf_counter()
                index = server.ask(link).text
                pages.append(time.perf_counter() - asked)
            memory = max(memory, process.memory_info().rss)
            time.sleep(0.25)
    subprocess.run([*ARENA, "league", "league.yaml", "--out", "league"], capture_output=True)
    seconds = time.perf_counter() - began
    disk = sum(file.stat().st_size for file in Path("league").rglob("*")) / 2**20
    games = sum(log.read_bytes().count(b"\n") - 1 for log in Path("league/logs").rglob("*.jsonl"))
    show(f"{size} entrants", f"{seconds:.0f} s, {disk:.0f} MB of disk, {games:,} games")
    show("  the server's memory, at most", f"{memory / 2**20:.0f} MB")
    show("  a page, 95th percentile", f"{quantiles(pages, n=20)[-1]:.3f} s of {len(pages)}")
    return seconds, disk, games


small, *_, large = map(hold_contest, map(int, sys.argv[1:] or (30, 300)))
ratios = (f"{more / less:.1f}" for less, more in zip(small, large, strict=True))
show("the largest's time, disk and games", f"{', '.join(ratios)} x the smallest's")
