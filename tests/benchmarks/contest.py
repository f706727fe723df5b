"""python tests/benchmarks/contest.py: 100 entrants upload 1 MB each while games are played."""

import json
import os
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

import psutil
from harness import HERE, SCRATCH, show

sys.path.insert(0, str(HERE.parent))
from leagues import Server, links
from support import as_zip, bot_files, wait_for

os.chdir(SCRATCH.name)
names = [f"entrant {number}" for number in range(100)]
config = {"entrants": names, "bots": ["greedy", "expert"], "games": 1_000_000}
Path("league.yaml").write_text(json.dumps(config))
own = links()
files = {
    n: as_zip("a.zip", bot_files(note=n) | {"net": os.urandom(1 << 20)}).read_bytes() for n in names
}


def upload(name):
    time.sleep(random.uniform(0, 10))
    began = time.perf_counter()
    assert server.upload(own[name], files[name]).status == 200
    return time.perf_counter() - began


def have_played():
    logs = {
        bot for log in os.listdir("league/logs") for bot in log.rpartition("-")[0].split("-vs-")
    }
    return len(logs) - 2


with Server() as server, ThreadPoolExecutor(100) as pool:
    wait_for(lambda: os.listdir("league/logs"))
    process, began = psutil.Process(server.process.pid), time.perf_counter()
    uploads, pages, memory = [pool.submit(upload, name) for name in names], [], 0
    while have_played() < 100 and time.perf_counter() - began < 900:
        asked = time.perf_counter()
        assert server.ask(random.choice(["/", own[random.choice(names)]])).status == 200
        pages.append((asked - began, time.perf_counter() - asked))
        memory = max(memory, process.memory_info().rss)
        time.sleep(0.1)
    show("the slowest acknowledgement", f"{max(each.result() for each in uploads):.2f} s")
    for what, until in (("during the uploads", 11), ("throughout", 900)):
        times = [took for at, took in pages if at < until]
        show(
            f"a page {what}, 95th percentile", f"{quantiles(times, n=20)[-1]:.3f} s of {len(times)}"
        )
    show("the server's memory, at most", f"{memory / 2**20:.0f} MB")
    show("entrants that have played", f"{have_played()}, after {time.perf_counter() - began:.0f} s")
