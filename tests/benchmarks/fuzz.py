"""python tests/benchmarks/fuzz.py [SECONDS]

Builds a copy of the compiled module under AddressSanitizer and UndefinedBehaviorSanitizer, and
gives its readers damaged input, with ever new seeds. The first finding ends it with a report.
"""

import itertools
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def fuzz(seconds):
    tests = runpy.run_path(str(ROOT / "tests/referee/test_fast.py"))
    assert tests["COMPILED"]
    seeded = [test for name, test in tests.items() if name[:5] == "test_" and test.__defaults__]
    deadline, games = time.monotonic() + seconds, 0
    for seed in itertools.count(time.time_ns()):
        games += len(tests["play_on_both"](seed))
        if seed % 4 == 0:
            for test in seeded:
                test(seed)
        if time.monotonic() > deadline:
            break
    print(f"No finding in {seconds:g} s and {games:,} games.")


def build_and_fuzz(seconds):
    with tempfile.TemporaryDirectory() as copy:
        os.chdir(copy)
        shutil.copytree(ROOT / "referee", "referee", ignore=shutil.ignore_patterns("*.so"))
        os.environ["ARENA_CFLAGS"] = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover"
        os.environ["LDFLAGS"] = "-fsanitize=address,undefined"
        compile_module = runpy.run_path("referee/fast/_build.py")["compile_module"]
        built = compile_module(Path("referee/fast/_core.pyx"), "referee.fast._core", Path("build"))
        shutil.copy(built, "referee/fast")
        runtime = subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True)
        env = os.environ | {
            "LD_PRELOAD": runtime.strip(),
            "ASAN_OPTIONS": "detect_leaks=0",  # Python frees little when it exits
            "PYTHONMALLOC": "malloc",
            "PYTHONPATH": os.pathsep.join([copy, str(ROOT / "tests")]),
        }
        return subprocess.call([sys.executable, __file__, str(seconds)], env=env)


if __name__ == "__main__":
    step = fuzz if "libasan" in os.environ.get("LD_PRELOAD", "") else build_and_fuzz
    sys.exit(step(float(sys.argv[1]) if sys.argv[1:] else 600))
