"""python tests/benchmarks/fuzz.py [SECONDS]

Builds a copy of the compiled modules under AddressSanitizer and UndefinedBehaviorSanitizer, and
gives the engine, `FastGame`, the kit's readers, the vector environment and champion damaged input,
with ever new seeds. The first finding ends it with a report.
"""

import inspect
import itertools
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def fuzz(seconds):
    tests = runpy.run_path(str(ROOT / "tests/referee/test_fast.py"))
    assert tests["COMPILED"]
    for other in (
        "referee/test_fast_game.py",
        "bots/test_env.py",
        "bots/test_judge.py",
    ):
        tests |= runpy.run_path(str(ROOT / "tests" / other))
    seeded = [
        test
        for name, test in tests.items()
        if name[:5] == "test_" and list(inspect.signature(test).parameters) == ["seed"]
    ]
    deadline, games = time.monotonic() + seconds, 0
    for seed in itertools.count(time.time_ns()):
        games += len(tests["play_on_both"](seed)[1])
        if seed % 4 == 0:
            for test in seeded:
                test(seed)
        if time.monotonic() > deadline:
            break
    print(f"No finding in {seconds:g} s, {games:,} games and {len(seeded)} kinds of test.")


def build_and_fuzz(seconds):
    with tempfile.TemporaryDirectory() as copy:
        os.chdir(copy)
        for package in ("referee", "bots"):
            shutil.copytree(ROOT / package, package, ignore=shutil.ignore_patterns("*.so"))
        os.environ["CFLAGS"] = "-fsanitize=address,undefined -fno-sanitize-recover"
        compile_modules = runpy.run_path("referee/fast/_build.py")["compile_modules"]
        targets = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"][
            "targets"
        ]
        levels = targets["wheel"]["hooks"]["custom"]["sources"]
        Path("build").mkdir()
        built = compile_modules(
            {"O1": [*itertools.chain(*levels.values())]}, Path("build").resolve()
        )
        for place, module in built.items():
            shutil.copy(module, place)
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
