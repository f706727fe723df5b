"""Times whole `arena` commands."""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

PREVIOUS = "a326348"  # the last release
ENVIRONMENTS = "gymnasium", "pettingzoo"  # its extra `rl`, which older pips cannot name with a path
HERE = Path(__file__).parent
SCRATCH = tempfile.TemporaryDirectory(prefix="arena-benchmark-")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed release has its bytecode


class Timed(NamedTuple):
    output: str
    seconds: float
    megabytes: float  # the peak of the largest process

    @property
    def figures(self):
        return json.loads(self.output)

    @property
    def rate(self):
        return self.figures["games"] / self.seconds


def arena(*args, python=sys.executable, **options):
    return measure([python, "-P", "-m", "arena", *args], **options)


def measure(words, **options):
    began = time.perf_counter()
    command = list(map(str, words))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status and "duel" not in command:
        sys.exit(f"failed: {' '.join(command)}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Timed(output, time.perf_counter() - began, usage.ru_maxrss / unit)


def run(bots, games, *flags, seed="benchmark", options=None, **keys):
    """The timing, and the run's folder."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    config = folder / "run.yaml"
    config.write_text(json.dumps({"bots": bots, "games": games, "seed": seed, **keys}))
    timed = arena("run", config, "--out", folder, "--json", *flags, **options or {})
    if any(row["forfeits"] or row["restarts"] for row in timed.figures["standings"]):
        sys.exit(f"a bot faulted, so this run measures nothing: {bots}")
    return timed, folder


@cache
def installed(commit):
    """The Python of an environment that has this commit installed, or of `ARENA_<COMMIT>`."""
    if given := os.environ.get(f"ARENA_{commit.upper()}"):
        return given
    home = Path(SCRATCH.name, commit)
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    source = f"git+{HERE.resolve().parents[1].as_uri()}@{commit}"
    subprocess.run([home / "bin/pip", "install", "-q", source, *ENVIRONMENTS], check=True)
    return str(home / "bin/python")


def instant_bots(number):
    program = Path(SCRATCH.name, "bot/instant")
    if not program.exists():
        program.parent.mkdir()
        subprocess.run(["cc", "-O2", "-o", program, HERE / "instant.c"], check=True)
    return [
        {"name": f"c{n}", "run": [str(program)], "dir": str(program.parent)} for n in range(number)
    ]


def choose_parts(parts, default):
    """Run the parts named on the command line."""
    for name in sys.argv[1:] or default:
        if name not in parts:
            sys.exit(f"the parts are: {', '.join(parts)}")
        print(f"{name}:", flush=True)
        parts[name]()


def show(what, text):
    print(f"  {what:44}{text}", flush=True)
