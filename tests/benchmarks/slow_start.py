"""python tests/benchmarks/slow_start.py: `arena check` on a slow starter, under load."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import SCRATCH, arena, show

SLOW_ONCE = """import os, time
if not os.path.exists("warm"):
    open("warm", "w").close()
    time.sleep(20)
"""


def passes(number):
    arena("new", folder := Path(SCRATCH.name, f"bot{number}"))
    (folder / "bot.py").write_text(SLOW_ONCE + (folder / "bot.py").read_text())
    command = [sys.executable, "-m", "arena", "check", folder]
    return subprocess.run(command, capture_output=True).returncode == 0


load = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count())]
try:
    with ThreadPoolExecutor(5) as pool:
        show("a first start of 20 s", f"{sum(pool.map(passes, range(20)))} passes of 20")
finally:
    for process in load:
        process.kill()
